package queue

import (
	"context"
	"crypto/rand"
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
	subject string
	format  codec.Format
	// patience is how long a caller waits for the reply.
	patience time.Duration
}

// The routes. Each request is a struct, so that a later release can add a field.
var (
	Hellos  = Route[wire.Hello, wire.Welcome]{"evofarm.hello", wire.Greetings, 2 * wire.HelloInterval}
	Sources = Route[wire.Ref, wire.Source]{"evofarm.source", wire.Format, 10 * time.Second}
	Claims  = Route[wire.Claim, wire.Receipt]{"evofarm.claim", wire.Format, 10 * time.Second}
	Results = Route[wire.Result, wire.Ack]{"evofarm.result", wire.Format, requestTime}

	Inventories = Route[wire.Inventory, wire.Needs]{"evofarm.inventory", wire.Format, 10 * time.Second}

	Packages = Route[wire.PackageRequest, plugin.Package]{"evofarm.package", wire.Format, 10 * time.Second}
	Pieces   = Route[wire.Piece, []byte]{"evofarm.piece", wire.Format, 20 * time.Second}

	Briefs = Route[wire.BriefRequest, wire.Brief]{"evofarm.brief", wire.Format, 30 * time.Second}
	Solved = Route[wire.Solved, wire.Outcome]{"evofarm.solved", wire.Format, requestTime}
)

const errorHeader = "Evofarm-Error"

// Call sends a request and waits for the reply.
func (r Route[Request, Reply]) Call(ctx context.Context, c *Conn, request Request) (Reply, error) {
	return transfer(ctx, c, func(ctx context.Context) (Reply, error) { return r.call(ctx, c, request) })
}

func (r Route[Request, Reply]) call(ctx context.Context, c *Conn, request Request) (reply Reply, err error) {
	// A request's parcel stays until it is answered, since a deposed coordinator
	// may read it first. With one tag, trying again and again piles up no copies.
	sent, err := pack(ctx, c, r.format, r.subject, request, c.id)
	if err != nil {
		return reply, err
	}
	replyCtx, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	message, err := c.nats.RequestMsgWithContext(replyCtx, sent)
	switch {
	case errors.Is(err, nats.ErrNoResponders):
		return reply, errors.New("no coordinator is running")
	case err != nil:
		return reply, err
	case message.Header.Get(errorHeader) != "":
		return reply, errors.New("the coordinator says: " + message.Header.Get(errorHeader))
	}
	c.discard(ctx, sent.Header)
	defer c.discard(ctx, message.Header)
	return unpack[Reply](ctx, c, r.format, message.Header, message.Data)
}

// mostHandlers bounds the requests in hand on one route. Others wait in the
// client's buffer, which drops them when it is full.
const mostHandlers = 1024

// errorDelay holds an error back. A caller takes the first reply, and that must
// not come from a coordinator that is cut off from the store, and so cannot know
// that another has taken over.
const errorDelay = 500 * time.Millisecond

// Serve answers requests, each in a goroutine of its own, until ctx ends. The
// function that it returns waits until then for the requests in hand.
func (r Route[Request, Reply]) Serve(ctx context.Context, c *Conn, handle func(context.Context, Request) (Reply, error)) (wait func(), err error) {
	handlers := semaphore.NewWeighted(mostHandlers)
	subscription, err := c.nats.Subscribe(r.subject, func(message *nats.Msg) {
		if handlers.Acquire(ctx, 1) != nil {
			return
		}
		go func() {
			defer handlers.Release(1)
			reply, err := r.answer(ctx, c, message, handle)
			if err != nil {
				reply = nats.NewMsg(message.Reply)
				reply.Header.Set(errorHeader, strings.Join(strings.Fields(err.Error()), " "))
				select {
				case <-time.After(errorDelay):
				case <-ctx.Done():
				}
			}
			briefly(func() { _ = c.nats.PublishMsg(reply) }) // A caller that hears nothing asks again.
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
		_ = handlers.Acquire(context.Background(), mostHandlers)
	}, nil
}

func (r Route[Request, Reply]) answer(ctx context.Context, c *Conn, message *nats.Msg, handle func(context.Context, Request) (Reply, error)) (*nats.Msg, error) {
	request, err := transfer(ctx, c, func(ctx context.Context) (Request, error) {
		return unpack[Request](ctx, c, r.format, message.Header, message.Data)
	})
	if err != nil {
		return nil, err
	}
	reply, err := handle(ctx, request)
	if err != nil {
		return nil, err
	}
	return transfer(ctx, c, func(ctx context.Context) (*nats.Msg, error) {
		return pack(ctx, c, r.format, message.Reply, reply, rand.Text())
	})
}
