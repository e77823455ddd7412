package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/evofarm/evofarm/internal/wire"
)

const (
	jobStream  = "evofarm_jobs"
	jobSubject = "evofarm.jobs."
	// jobLife drops a job that no worker took, while there is still time for a
	// Hello to mention it. Were it taken after the coordinator gave it up, its
	// replacement would wait behind it and be given up in turn, for ever.
	jobLife = wire.SilenceLimit - 2*wire.HelloInterval
	// pullTime is short because a pull that the server has forgotten in a
	// restart goes unnoticed until it expires.
	pullTime    = 3 * time.Second
	requestTime = 5 * time.Second
	// mostSlots replaces the server's limits of 512 waiting pulls and 1000
	// unacknowledged jobs, which cannot be raised later.
	mostSlots = 100_000
)

// PushJob queues a job for the workers of a lane.
func (c *Conn) PushJob(ctx context.Context, lane string, job wire.Job) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	if _, err := c.openLane(ctx, lane); err != nil {
		return err
	}
	message, err := pack(ctx, c, wire.Format, jobSubject+lane, job)
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, requestTime)
		defer cancel()
		_, err = c.jetStream.PublishMsg(ctx, message)
	}
	if err != nil {
		c.forgetLanes()
	}
	return c.explain(err)
}

// NextJob waits for one job of a lane. Once it is returned the queue forgets
// it: the coordinator notices a lost job by itself, and makes a fresher one.
func (c *Conn) NextJob(ctx context.Context, lane string) (wire.Job, error) {
	for {
		consumer, err := c.openLane(ctx, lane)
		if err != nil {
			return wire.Job{}, err
		}
		message, err := pull(ctx, consumer)
		if err == nil {
			_ = message.Ack() // If this is lost, jobLife does it.
			ctx, cancel := context.WithTimeout(ctx, transferTime)
			defer cancel()
			return unpack[wire.Job](ctx, c, wire.Format, message.Headers(), message.Data())
		}
		// Silence may mean that the server has lost the lane.
		c.forgetLanes()
		if ctx.Err() != nil {
			return wire.Job{}, ctx.Err()
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			return wire.Job{}, c.explain(err)
		}
	}
}

// pull hides ctx's deadline from the client, which would make ever shorter pulls
// as it came near, and at last an error of its own.
func pull(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	pulling, cancel := context.WithTimeout(context.WithoutCancel(ctx), pullTime)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return consumer.Next(jetstream.FetchContext(pulling))
}

// openLane makes a lane's stream and consumer unless they are known to exist.
// Coordinator and workers all do, so it does not matter which starts first.
func (c *Conn) openLane(ctx context.Context, lane string) (jetstream.Consumer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if consumer, open := c.lanes[lane]; open {
		return consumer, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	stream, err := c.jetStream.CreateStream(ctx, jetstream.StreamConfig{
		Name:      jobStream,
		Subjects:  []string{jobSubject + "*"},
		Retention: jetstream.WorkQueuePolicy,
		Storage:   jetstream.MemoryStorage,
		MaxAge:    jobLife,
	})
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		return nil, errors.New("the NATS server has no JetStream; start it with --jetstream")
	}
	if err != nil {
		return nil, fmt.Errorf("making the job stream: %w", c.explain(err))
	}
	consumer, err := stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable:           lane,
		FilterSubject:     jobSubject + lane,
		MaxDeliver:        1,
		MaxWaiting:        mostSlots,
		MaxAckPending:     mostSlots,
		InactiveThreshold: time.Hour,
	})
	if err != nil {
		return nil, fmt.Errorf("making the job consumer: %w", c.explain(err))
	}
	c.lanes[lane] = consumer
	return consumer, nil
}

// forgetLanes is for whenever the server may have lost them.
func (c *Conn) forgetLanes() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.lanes)
}
