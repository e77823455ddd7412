package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unique"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/codec"
)

// A body too large for one message stays in its sender's memory, and the
// receiver asks for it chunk by chunk. JetStream's object store is not used,
// because whoever may write to one can overwrite and read all that it holds.
const (
	bodyHeader   = "Evofarm-Body"
	chunksHeader = "Evofarm-Chunks"

	// maxChunkBytes and chunksInFlight bound the bytes that a ping or a Heartbeat waits
	// behind. At 1 Mbit/s that takes 1.6 s.
	maxChunkBytes  = 48 << 10
	chunksInFlight = 4
	// headerRoom is the part of the server's max_payload that is left for headers.
	headerRoom = 512
	// chunkTimeout is how long a receiver waits for a chunk. A whole transfer has no time limit.
	chunkTimeout = 10 * time.Second
	// bodyTimeout is how long a sender waits to be asked for the next chunk,
	// which may be behind those of other transfers.
	bodyTimeout = 30 * time.Second
	// chunkSilence is how long a worker waits while no chunk of any of its bodies is asked for.
	// Its message has then reached nobody, or the coordinator has stopped.
	chunkSilence = 5 * time.Second
)

// A heldBody is a large body that its receiver may fetch.
type heldBody struct {
	subscription *nats.Subscription
	// progress has a value whenever a chunk has gone out since it was last read.
	progress chan struct{}
	unsent   atomic.Int64
}

// attach puts a body in a message. If the body is too large, attach offers it
// on a subject below prefix, until the caller releases it. Otherwise it returns nil.
func (c *Conn) attach(message *nats.Msg, body []byte, prefix string) (*heldBody, error) {
	if !c.nats.IsConnected() {
		return nil, errUnreachable
	}
	size := max(1, min(maxChunkBytes, int(c.nats.MaxPayload())-headerRoom))
	if len(body) <= size {
		message.Data = body
		return nil, nil
	}
	// All the workers that fetch one problem share one copy of it.
	shared := unique.Make(string(body))
	chunks := (len(body) + size - 1) / size
	held := &heldBody{progress: make(chan struct{}, 1)}
	held.unsent.Store(int64(chunks))
	name := rand.Text()
	message.Header.Set(bodyHeader, name)
	message.Header.Set(chunksHeader, strconv.Itoa(chunks))

	var err error
	held.subscription, err = c.nats.Subscribe(bodySubject(prefix, name), func(request *nats.Msg) {
		index, err := strconv.Atoi(string(request.Data))
		if err != nil || index < 0 || index >= chunks || !mayAnswer(request) {
			return
		}
		rest := shared.Value()[index*size:]
		_ = request.Respond([]byte(rest[:min(size, len(rest))])) // The receiver notices a lost chunk.
		held.unsent.Add(-1)
		c.chunksSent.Add(1)
		select {
		case held.progress <- struct{}{}:
		default:
		}
	})
	return held, err
}

// awaitFetched returns once every chunk has gone out, or the receiver has stopped asking.
func (c *Conn) awaitFetched(ctx context.Context, b *heldBody, silence time.Duration) (fetched bool) {
	lastAsked := time.Now()
	for b.unsent.Load() > 0 {
		sent := c.chunksSent.Load()
		select {
		case <-b.progress:
			lastAsked = time.Now()
		case <-time.After(silence):
			if c.chunksSent.Load() == sent || time.Since(lastAsked) >= bodyTimeout {
				return false
			}
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// release still answers the requests that are on their way. Left unanswered,
// they would fill the receiver's window and hold up its other transfers.
func (b *heldBody) release() {
	_ = b.subscription.Drain() // It fails only if the link is closed.
}

// sendToWorker publishes a message with a body. It does not wait for a large body to be fetched.
func (c *Conn) sendToWorker(worker string, message *nats.Msg, body []byte) error {
	held, err := c.attach(message, body, from(worker))
	if err != nil {
		return err
	}
	if held != nil {
		go func() {
			c.awaitFetched(c.linkContext(), held, bodyTimeout)
			held.release()
		}()
	}
	return c.nats.PublishMsg(message)
}

// receive decodes a message's body. A large one is fetched from below prefix.
func receive[T any](ctx context.Context, c *Conn, format codec.Format, message *nats.Msg, prefix string) (value T, err error) {
	body := message.Data
	if message.Header.Get(bodyHeader) != "" {
		if body, err = c.fetch(ctx, message.Header, prefix); err != nil {
			return value, fmt.Errorf("fetching a large message: %w", err)
		}
	}
	return codec.Decode[T](format, body)
}

func (c *Conn) fetch(ctx context.Context, header nats.Header, prefix string) ([]byte, error) {
	subject := bodySubject(prefix, header.Get(bodyHeader))
	count, err := strconv.Atoi(header.Get(chunksHeader))
	if err != nil {
		return nil, errors.New("it does not give its size")
	}
	window := c.window(prefix)
	fetches, fetching := errgroup.WithContext(ctx)
	// The count is only the sender's word, so memory is taken as chunks arrive.
	var chunks []*[]byte
	for index := 0; index < count && window.Acquire(fetching, 1) == nil; index++ {
		chunk := new([]byte)
		chunks = append(chunks, chunk)
		fetches.Go(func() error {
			defer window.Release(1)
			ctx, cancel := context.WithTimeout(fetching, chunkTimeout)
			defer cancel()
			reply, err := c.nats.RequestWithContext(ctx, subject, []byte(strconv.Itoa(index)))
			if err == nil {
				*chunk = reply.Data
			}
			return err
		})
	}
	if err := cmp.Or(fetches.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	parts := make([][]byte, len(chunks))
	for index, chunk := range chunks {
		parts[index] = *chunk
	}
	return slices.Concat(parts...), nil
}

// window limits the chunks that are on their way over one worker's link, in one direction.
func (c *Conn) window(prefix string) *semaphore.Weighted {
	fresh := semaphore.NewWeighted(chunksInFlight)
	if known, ok, _ := c.windows.PeekOrAdd(prefix, fresh); ok {
		return known
	}
	return fresh
}
