// Package queue carries messages between coordinator and workers over core
// NATS, external or embedded. The server stores nothing.
//
// Workers make requests (routes.go) and are sent jobs (jobs.go), of any size
// (chunks.go). subjects.go and users.go keep each worker to its own messages.
package queue

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/access"
)

// A Conn is one process's link to the queue.
type Conn struct {
	nats       *nats.Conn
	address    string
	deliveries chan Delivery
	windows    *lru.Cache[string, *semaphore.Weighted]
	// chunksSent counts the chunks of all bodies.
	chunksSent atomic.Int64

	// mu is never held while waiting for the server.
	mu   sync.Mutex
	link linkState
}

const pingInterval = 2 * time.Second

// Dial connects to a NATS server as a worker, with the farm's token or the
// workers'. It returns at once, and keeps trying for as long as the server is
// away. If a URL has a pin, only TLS with that certificate is spoken.
func Dial(urls, token string, log *slog.Logger) (*Conn, error) {
	return dial(urls, token, workerUser(token), log)
}

// DialAsCoordinator is like Dial, for a connection that may serve routes and send jobs.
func DialAsCoordinator(urls, farmToken string, log *slog.Logger) (*Conn, error) {
	return dial(urls, farmToken, coordinatorUser(farmToken), log)
}

func dial(urls, token string, as user, log *slog.Logger) (*Conn, error) {
	urls, pins, err := parseURLs(urls)
	if err != nil {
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
		// An outside server may ask for the token itself.
		nats.Token(token),
	}
	if len(pins) > 0 {
		options = append(options, nats.Secure(access.PinnedConfig(pins...)))
	}
	return connect(urls, as, options...)
}

// parseURLs takes the pins off some URLs, and refuses what could never connect.
// Its errors leave the URLs out, because those may hold a password.
func parseURLs(urls string) (bare string, pins []string, err error) {
	var servers []string
	for pinned := range strings.SplitSeq(urls, ",") {
		server, pin, err := access.SplitPin(strings.TrimSpace(pinned))
		if err != nil {
			return "", nil, err
		}
		if pin != "" {
			pins = append(pins, pin)
		}
		servers = append(servers, server)
		if !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		parsed, err := url.Parse(server)
		if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, parsed.Scheme) {
			return "", nil, ErrAddress
		}
	}
	return strings.Join(servers, ","), pins, nil
}

// ErrAddress means that a NATS address is malformed.
var ErrAddress = errors.New("the NATS address is not of the form nats://HOST:PORT")

// maxWindows is more than the workers that send large messages at any one time.
const maxWindows = 4096

func connect(urls string, as user, options ...nats.Option) (*Conn, error) {
	c := &Conn{address: as.address, deliveries: make(chan Delivery), windows: must(lru.New[string, *semaphore.Weighted](maxWindows))}
	options = append(options, nats.Name("evofarm"), as.signIn, nats.CustomInboxPrefix(inboxPrefix(c.address)))
	var err error
	if c.nats, err = nats.Connect(urls, append(options, c.watchLink()...)...); err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	if c.nats.IsConnected() {
		c.noteFirstLink()
	}
	if _, err := c.nats.Subscribe(jobSubject(c.address), c.deliver); err != nil {
		c.Close()
		return nil, fmt.Errorf("subscribing to jobs: %w", err)
	}
	return c, nil
}

// Address is where jobs for this connection are sent.
func (c *Conn) Address() string { return c.address }

// DemandsCredentials reports whether the server, when it was last reached, asked for any.
func (c *Conn) DemandsCredentials() bool { return c.nats.AuthRequired() }

// Close drops the link.
func (c *Conn) Close() { briefly(c.nats.Close) }
