package farm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/process/overflow"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/worker"
)

// Work runs a worker for the farm at the config's NATS address, until ctx ends
// or a game hangs, which is worker.ErrStuck.
func Work(ctx context.Context, options Options) (err error) {
	if options.Config.NATS == "" {
		return fmt.Errorf("%w: a worker needs its farm's address, such as --nats nats://%s", ErrSettings, DefaultNATSListen)
	}
	if err := options.ResolveToken(ctx, AwaitToken); err != nil {
		return err
	}
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()

	var conn atomic.Pointer[queue.Conn]
	login := options.latestLogin(natsLogin{urls: options.Config.NATS, token: options.Config.Token})
	first, err := options.dialQueue(queue.Dial, login)
	if err != nil {
		return err
	}
	conn.Store(first)
	services.addStop(func() { conn.Load().Close() })
	if err := options.serveHealth(&services, func() ([]string, error) { return nil, conn.Load().Fault() }); err != nil {
		return err
	}
	outbox, err := worker.OpenOutbox(options.path(outboxFolder), options.Log)
	if err != nil {
		return options.unusableData(err)
	}
	services.add(outbox.Close)
	services.addStop(overflow.Watch(options.path(crashesFile), options.Log))
	options.ensureHost(&services, options.GamesFolder())
	threads := BudgetOf(options.Config).threads()
	for {
		working, stop := options.untilLoginChanges(ctx, login)
		err := worker.Run(working, worker.Options{Conn: conn.Load(), Games: options.Games, Host: options.Host, Outbox: outbox, Threads: threads, CanRestart: true, Log: options.Log})
		stop()
		if err != nil || ctx.Err() != nil {
			return err
		}
		login = options.latestLogin(login)
		next, err := options.dialQueue(queue.Dial, login)
		if err != nil {
			return err
		}
		conn.Swap(next).Close()
	}
}

// latestLogin is for a worker that was given only one address. If a farm of the
// same user listens there, it returns that farm's pin and worker token.
// Otherwise it returns current, so a worker keeps its pin while the farm is away.
func (o Options) latestLogin(current natsLogin) natsLogin {
	if o.Config.Token != "" || strings.ContainsAny(o.Config.NATS, "#@,") {
		return current
	}
	token, fingerprint, found := o.localWorkerToken(o.Config.NATS)
	if !found {
		return current
	}
	return natsLogin{urls: access.WithPin(o.Config.NATS, fingerprint), token: token}
}

// untilLoginChanges returns a context that ends when a farm with another token starts at the worker's address.
func (o Options) untilLoginChanges(ctx context.Context, login natsLogin) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	regularly.Do(ctx, loginPoll, func(context.Context) {
		if o.latestLogin(login) != login {
			cancel()
		}
	})
	return ctx, cancel
}

const loginPoll = 500 * time.Millisecond
