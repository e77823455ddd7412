package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/queue"
)

// Where a coordinator listens unless it is told otherwise.
const (
	DefaultListen     = "127.0.0.1:7170"
	DefaultNATSListen = "127.0.0.1:4222"
)

// Addresses say where a serving farm is reached.
type Addresses struct {
	API string
	// NATS is empty if the server is an outside one.
	NATS string
}

// Serve hands out jobs to the workers that join, until ctx ends. It calls ready
// once it can be reached.
func (f *Farm) Serve(ctx context.Context, ready func(Addresses)) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()

	config := f.options.Config
	var addresses Addresses
	var conn *queue.Conn
	creds, err := f.credentials(ctx)
	if err != nil {
		return err
	}
	if config.NATS == "" {
		conn, addresses.NATS, err = embedQueue(&services, cmp.Or(config.NATSListen, DefaultNATSListen), creds.token)
	} else {
		conn, err = f.options.dialOutsideQueue(&services, creds)
	}
	if err != nil {
		return err
	}
	f.conn.Store(conn)
	services.addStop(f.logStoreFaults())
	if err := f.keepMirror(&services); err != nil {
		return err
	}
	stop, err := f.Coordinator.Serve(conn)
	if err != nil {
		return err
	}
	services.addStop(stop)
	if addresses.API, err = f.serveAPI(&services, cmp.Or(config.Listen, DefaultListen), queueLink{conn, addresses.NATS}); err != nil {
		return err
	}
	ready(addresses)
	f.Dispatch(ctx, conn, coordinator.Plan{Seed: Budget{Seed: config.Seed}.seed()})
	return nil
}

// ownsNATS reports whether the NATS server has the farm's users and certificate.
// Any other server knows nothing of the workers' token.
func (o Options) ownsNATS() bool { return o.Config.NATS == "" || o.Config.NATSConfig != "" }

func (o Options) dialOutsideQueue(services *closers, creds credentials) (*queue.Conn, error) {
	// A token that was generated in the data folder is not sent to a server that cannot know it.
	login := natsLogin{urls: o.Config.NATS, token: o.Config.Token}
	if o.ownsNATS() {
		login.token = creds.token
		if err := queue.WriteConfig(o.Config.NATSConfig, creds.token, creds.certificate); err != nil {
			return nil, fmt.Errorf("%w: %w; choose another file in the key nats_config", ErrSettings, err)
		}
	}
	conn, err := o.dialQueue(queue.DialAsCoordinator, login)
	if err != nil {
		return nil, err
	}
	services.addStop(conn.Close)
	return conn, nil
}

// A natsLogin is the URLs of NATS, with commas between, and the token to sign in with.
type natsLogin struct{ urls, token string }

func (o Options) dialQueue(dial func(urls, token string, log *slog.Logger) (*queue.Conn, error), login natsLogin) (*queue.Conn, error) {
	conn, err := dial(login.urls, login.token, o.Log)
	if errors.Is(err, queue.ErrAddress) || errors.Is(err, access.ErrBadPin) {
		err = fmt.Errorf("%w: %w", ErrSettings, err)
	}
	return conn, err
}

// embedQueue starts NATS in this process. With an empty address it has no socket, and needs no token.
func embedQueue(services *closers, listen, token string) (conn *queue.Conn, url string, err error) {
	server, err := queue.Embed(listen, token)
	if err != nil {
		return nil, "", err
	}
	services.addStop(server.Close)
	if conn, err = server.Connect(); err != nil {
		return nil, "", err
	}
	services.addStop(conn.Close)
	return conn, server.URL(), nil
}
