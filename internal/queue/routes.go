package queue

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// A Route is one kind of request that workers make of the coordinator.
type Route[Request, Reply any] struct {
	name   string
	format codec.Format
	// timeout is how long a caller waits for the reply, once its request has gone out.
	timeout time.Duration
}

// The routes. Each request is a struct, so that a later release can add a field.
var (
	Heartbeats = Route[wire.Heartbeat, wire.HeartbeatReply]{"heartbeat", wire.HeartbeatFormat, 2 * wire.HeartbeatInterval}
	Reports    = Route[wire.Report, wire.ReportReply]{"report", wire.Format, 10 * time.Second}

	Claims      = Route[wire.Claim, wire.Receipt]{"claim", wire.Format, 10 * time.Second}
	Inventories = Route[wire.Inventory, wire.Needs]{"inventory", wire.Format, 10 * time.Second}

	Sources      = Route[wire.Ref, wire.Source]{"source", wire.Format, 10 * time.Second}
	Packages     = Route[wire.PackageRequest, plugin.Package]{"package", wire.Format, 10 * time.Second}
	Contents     = Route[wire.ContentRequest, []byte]{"content", wire.Format, time.Minute}
	SolverInputs = Route[wire.SolverInputRequest, wire.SolverInput]{"input", wire.Format, 30 * time.Second}
)

const errorHeader = "Evofarm-Error"

// Call sends a request and waits for the reply.
func (r Route[Request, Reply]) Call(ctx context.Context, c *Conn, request Request) (Reply, error) {
	return overLink(ctx, c, func(ctx context.Context) (reply Reply, err error) {
		message, err := r.request(ctx, c, request)
		switch {
		case errors.Is(err, nats.ErrNoResponders):
			return reply, errors.New("no coordinator is running")
		case err != nil:
			return reply, err
		case message.Header.Get(errorHeader) != "":
			return reply, errors.New("the coordinator says: " + message.Header.Get(errorHeader))
		}
		return receive[Reply](ctx, c, r.format, message, from(c.address))
	})
}

func (r Route[Request, Reply]) request(ctx context.Context, c *Conn, request Request) (*nats.Msg, error) {
	message := nats.NewMsg(from(c.address) + r.name)
	held, err := c.attach(message, codec.Encode(r.format, request), to(c.address))
	if err != nil {
		return nil, err
	}
	if held != nil {
		// The body stays until it is answered, since a deposed coordinator may fetch it first.
		defer held.release()
	}
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() {
		if held == nil || c.awaitFetched(waiting, held, chunkSilence) {
			pause(waiting, r.timeout)
		}
		giveUp(context.DeadlineExceeded)
	}()
	reply, err := c.nats.RequestMsgWithContext(waiting, message)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(waiting)
	}
	return reply, err
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

type senderKey struct{}

// Sender returns the address of the worker whose request a handler has been given.
func Sender(ctx context.Context) string {
	address, _ := ctx.Value(senderKey{}).(string)
	return address
}

// maxHandlers bounds the requests in hand on one route. Others wait in the
// client's buffer, which drops them when it is full.
const maxHandlers = 1024

// errorDelay holds an error back. A caller takes the first reply, and that must
// not come from a coordinator that is cut off from the store, and so cannot know
// that another has taken over.
const errorDelay = 500 * time.Millisecond

// Serve answers requests, each in a goroutine of its own, until ctx ends. The
// function that it returns waits until then for the requests in hand.
func (r Route[Request, Reply]) Serve(ctx context.Context, c *Conn, handle func(context.Context, Request) (Reply, error)) (wait func(), err error) {
	handlers := semaphore.NewWeighted(maxHandlers)
	subscription, err := c.nats.Subscribe(from("*")+r.name, func(message *nats.Msg) {
		if !mayAnswer(message) || handlers.Acquire(ctx, 1) != nil {
			return
		}
		go func() {
			defer handlers.Release(1)
			reply := nats.NewMsg(message.Reply)
			body, err := r.answer(ctx, c, message, handle)
			if err != nil {
				reply.Header.Set(errorHeader, strings.Join(strings.Fields(err.Error()), " "))
				pause(ctx, errorDelay)
			}
			briefly(func() { _ = c.sendToWorker(senderOf(message), reply, body) }) // A caller that hears nothing asks again.
		}()
	})
	if err != nil {
		return nil, err
	}
	if c.nats.IsConnected() {
		_ = c.nats.FlushTimeout(time.Second) // It only spares the first caller a second try.
	}
	return func() {
		<-ctx.Done()
		briefly(func() { _ = subscription.Unsubscribe() }) // It fails only if the link is closed.
		_ = handlers.Acquire(context.Background(), maxHandlers)
	}, nil
}

func (r Route[Request, Reply]) answer(ctx context.Context, c *Conn, message *nats.Msg, handle func(context.Context, Request) (Reply, error)) ([]byte, error) {
	sender := senderOf(message)
	request, err := overLink(ctx, c, func(ctx context.Context) (Request, error) {
		return receive[Request](ctx, c, r.format, message, to(sender))
	})
	if err != nil {
		return nil, err
	}
	reply, err := handle(context.WithValue(ctx, senderKey{}, sender), request)
	if err != nil {
		return nil, err
	}
	return codec.Encode(r.format, reply), nil
}
