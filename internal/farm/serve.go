package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/coordinator"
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
	if config.NATS == "" {
		conn, addresses.NATS, err = f.embedQueue(&services, cmp.Or(config.NATSListen, DefaultNATSListen))
	} else {
		conn, err = f.options.dialQueue(&services)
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

func (o Options) dialQueue(services *closers) (*queue.Conn, error) {
	conn, err := queue.Dial(o.Config.NATS, o.Config.Token, o.Log)
	if errors.Is(err, queue.ErrAddress) {
		err = fmt.Errorf("%w: %w", ErrSettings, err)
	}
	if err != nil {
		return nil, err
	}
	services.addStop(conn.Close)
	return conn, nil
}

// embedQueue starts NATS in this process. With an empty address it has no socket.
func (f *Farm) embedQueue(services *closers, listen string) (conn *queue.Conn, url string, err error) {
	server, err := queue.Embed(f.options.path(queueFolder), listen, f.options.Config.Token)
	if err != nil {
		return nil, "", err
	}
	services.add(server.Close)
	if conn, err = server.Connect(); err != nil {
		return nil, "", err
	}
	services.addStop(conn.Close)
	return conn, server.URL(), nil
}

// ownsNATS reports whether the NATS server has the farm's certificate.
func (o Options) ownsNATS() bool { return o.Config.NATS == "" || o.Config.NATSCertificate != "" }
