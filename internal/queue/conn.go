// Package queue carries messages between coordinator and workers over NATS,
// external or embedded. Nothing in it needs to last: it remakes its streams
// whenever they are gone.
package queue

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"
)

// A Conn is one process's link to the queue.
type Conn struct {
	nats      *nats.Conn
	jetStream jetstream.JetStream
	id        string
	// opening lets one caller at a time make a lane.
	opening *semaphore.Weighted

	// mu is never held while waiting for the server.
	mu    sync.Mutex
	lanes map[string]jetstream.Consumer
	link  linkState
}

const pingInterval = 2 * time.Second

// Dial connects to a NATS server. It returns at once, and keeps trying for as
// long as the server is away.
func Dial(address, token string, log *slog.Logger) (*Conn, error) {
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	options := []nats.Option{
		nats.RetryOnFailedConnect(true),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500 * time.Millisecond),
		// Without a buffer, sending fails while the link is down, and the
		// sender decides what is worth sending again.
		nats.ReconnectBufSize(-1),
		// A link that swallows everything is given up at the third ping, or as
		// soon as a write has been stuck for as long.
		nats.PingInterval(pingInterval),
		nats.FlusherTimeout(3 * pingInterval),
		nats.ReconnectOnFlusherError(),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS", "error", err) }),
	}
	if token != "" {
		options = append(options, nats.Token(token))
	}
	return connect(address, options...)
}

// checkAddress refuses what could never connect. Its error leaves the address
// out, because that may hold a password.
func checkAddress(addresses string) error {
	for address := range strings.SplitSeq(addresses, ",") {
		if !strings.Contains(address, "://") {
			address = "nats://" + strings.TrimSpace(address)
		}
		parsed, err := url.Parse(strings.TrimSpace(address))
		if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, parsed.Scheme) {
			return ErrAddress
		}
	}
	return nil
}

// ErrAddress means that a NATS address is malformed.
var ErrAddress = errors.New("the NATS address is not of the form nats://HOST:PORT")

func connect(address string, options ...nats.Option) (*Conn, error) {
	c := &Conn{id: rand.Text(), opening: semaphore.NewWeighted(1), lanes: map[string]jetstream.Consumer{}}
	var err error
	if c.nats, err = nats.Connect(address, slices.Concat(options, c.watchLink(), []nats.Option{nats.Name("evofarm")})...); err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	if c.nats.IsConnected() {
		c.noteFirstLink()
	}
	if c.jetStream, err = jetstream.New(c.nats); err != nil {
		c.Close()
		return nil, fmt.Errorf("connecting to JetStream: %w", err)
	}
	return c, nil
}

// Close drops the link.
func (c *Conn) Close() { briefly(c.nats.Close) }
