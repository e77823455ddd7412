package queue

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

const (
	jobHeader = "Evofarm-Job"
	// jobLife drops a job that no slot took, while there is still time for a
	// Heartbeat to mention it. Were it taken after the coordinator gave it up, its
	// replacement would wait behind it and be given up in turn, for ever.
	jobLife = wire.SilenceLimit - 2*wire.HeartbeatInterval
)

// SendJob sends a job to the worker at an address. Nothing confirms that it
// arrives: the coordinator notices a lost job by itself, and makes a fresher one.
func (c *Conn) SendJob(ctx context.Context, address string, job wire.Job) error {
	return c.SendJobs(ctx, []AddressedJob{{address, job}})
}

// An AddressedJob is a job and the address of its worker.
type AddressedJob struct {
	Address string
	Job     wire.Job
}

// SendJobs is SendJob for several jobs, and stops at the first error. In a busy
// process it is far quicker, since the caller waits for another goroutine only once.
func (c *Conn) SendJobs(ctx context.Context, jobs []AddressedJob) error {
	bodies := make([][]byte, len(jobs))
	for i, addressed := range jobs {
		bodies[i] = codec.Encode(wire.Format, addressed.Job)
	}
	_, err := overLink(ctx, c, func(context.Context) (none struct{}, err error) {
		for i := 0; i < len(jobs) && err == nil; i++ {
			message := nats.NewMsg(jobSubject(jobs[i].Address))
			message.Header.Set(jobHeader, jobs[i].Job.ID)
			err = c.sendToWorker(jobs[i].Address, message, bodies[i])
		}
		return none, err
	})
	return err
}

// A Delivery is a job that has reached its worker. A large job has yet to be
// fetched, and the worker must mention its ID meanwhile.
type Delivery struct {
	ID      string
	conn    *Conn
	message *nats.Msg
}

// Job returns the whole job.
func (d Delivery) Job(ctx context.Context) (wire.Job, error) {
	return overLink(ctx, d.conn, func(ctx context.Context) (wire.Job, error) {
		return receive[wire.Job](ctx, d.conn, wire.Format, d.message, from(d.conn.address))
	})
}

// Deliveries has the jobs that are sent to this connection's address.
func (c *Conn) Deliveries() <-chan Delivery { return c.deliveries }

func (c *Conn) deliver(message *nats.Msg) {
	go func() {
		select {
		case c.deliveries <- Delivery{ID: message.Header.Get(jobHeader), conn: c, message: message}:
		case <-time.After(jobLife):
		}
	}()
}
