package farm

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/worker"
)

// Work runs a worker for the farm at the config's NATS address, until ctx ends
// or a game hangs, which is worker.ErrStuck.
func Work(ctx context.Context, options Options) (err error) {
	if options.Config.NATS == "" {
		return fmt.Errorf("%w: a worker needs its farm's address, such as --nats nats://%s", ErrSettings, DefaultNATSListen)
	}
	if err := options.SettleToken(ctx, AwaitToken); err != nil {
		return err
	}
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	conn, err := options.dialQueue(&services)
	if err != nil {
		return err
	}
	if err := options.serveHealth(&services, conn.Fault); err != nil {
		return err
	}
	outbox, err := worker.OpenOutbox(options.path(outboxFolder), options.Log)
	if err != nil {
		return options.unusableData(err)
	}
	services.add(outbox.Close)
	options.ensureHost(&services, options.GamesFolder())
	threads := BudgetOf(options.Config).threads()
	return worker.Run(ctx, worker.Options{Conn: conn, Games: options.Games, Host: options.Host, Outbox: outbox, Threads: threads, CanRestart: true, Log: options.Log})
}
