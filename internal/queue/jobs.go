package queue

import (
	"context"
	"crypto/rand"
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
	_, err := transfer(ctx, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, c.pushJob(ctx, lane, job) })
	return err
}

func (c *Conn) pushJob(ctx context.Context, lane string, job wire.Job) error {
	if _, err := c.openLane(ctx, lane); err != nil {
		return err
	}
	message, err := pack(ctx, c, wire.Format, jobSubject+lane, job, rand.Text())
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, requestTime)
		defer cancel()
		_, err = c.jetStream.PublishMsg(ctx, message)
	}
	if err != nil {
		c.forgetLanes()
	}
	return err
}

// NextJob waits for one job of a lane. Once it is returned the queue forgets
// it: the coordinator notices a lost job by itself, and makes a fresher one.
func (c *Conn) NextJob(ctx context.Context, lane string) (wire.Job, error) {
	return overLink(ctx, c, func(ctx context.Context) (wire.Job, error) { return c.nextJob(ctx, lane) })
}

func (c *Conn) nextJob(ctx context.Context, lane string) (wire.Job, error) {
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
			defer c.discard(ctx, message.Headers())
			return unpack[wire.Job](ctx, c, wire.Format, message.Headers(), message.Data())
		}
		// Silence may mean that the server has lost the lane.
		c.forgetLanes()
		if ctx.Err() != nil {
			return wire.Job{}, ctx.Err()
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			return wire.Job{}, err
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
	if consumer := c.knownLane(lane); consumer != nil {
		return consumer, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	if err := c.opening.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("making the job stream: %w", err)
	}
	defer c.opening.Release(1)
	if consumer := c.knownLane(lane); consumer != nil {
		return consumer, nil
	}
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
		return nil, fmt.Errorf("making the job stream: %w", err)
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
		return nil, fmt.Errorf("making the job consumer: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lanes[lane] = consumer
	return consumer, nil
}

func (c *Conn) knownLane(lane string) jetstream.Consumer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lanes[lane]
}

// forgetLanes is for whenever the server may have lost them.
func (c *Conn) forgetLanes() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.lanes)
}
