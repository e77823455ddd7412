// Package queue carries messages between coordinator and workers over NATS,
// external or embedded. Nothing in it needs to last: it remakes its streams
// whenever they are gone.
package queue

import (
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
)

// A Conn is one process's link to the queue.
type Conn struct {
	nats      *nats.Conn
	jetStream jetstream.JetStream

	mu    sync.Mutex
	lanes map[string]jetstream.Consumer
}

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
		nats.PingInterval(3 * time.Second),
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
	link, err := nats.Connect(address, append(options, nats.Name("evofarm"))...)
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	jetStream, err := jetstream.New(link)
	if err != nil {
		link.Close()
		return nil, fmt.Errorf("connecting to JetStream: %w", err)
	}
	c := &Conn{nats: link, jetStream: jetStream, lanes: map[string]jetstream.Consumer{}}
	link.SetReconnectHandler(func(*nats.Conn) { c.forgetLanes() })
	return c, nil
}

// Close drops the link.
func (c *Conn) Close() { c.nats.Close() }

// Fault says why there is no link to NATS, and is nil if there is one.
func (c *Conn) Fault() error {
	if c.nats.IsConnected() {
		return nil
	}
	return c.explain(errUnreachable)
}

// The two ways in which the link can be down.
var (
	errToken       = errors.New("NATS refuses the token; set EVOFARM_TOKEN to the farm's")
	errUnreachable = errors.New("NATS cannot be reached")
)

// LinkIsDown reports whether err only says that there is no link to NATS.
func LinkIsDown(err error) bool { return errors.Is(err, errToken) || errors.Is(err, errUnreachable) }

// explain replaces the client's errors about its own workings by their cause.
func (c *Conn) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(c.nats.LastError(), nats.ErrAuthorization):
		return errToken
	case !c.nats.IsConnected():
		return errUnreachable
	}
	return err
}
