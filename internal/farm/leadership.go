package farm

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/files/watch"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
)

var errStoreLost = errors.New("the store must be opened again")

// Coordinate calls serve with the open farm. On Redis it first waits for as
// long as that is away or another coordinator's. If it later loses the store,
// it ends serve's context and waits again.
func Coordinate(ctx context.Context, options Options, serve func(context.Context, *Farm) error) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	var state healthState
	if err := options.serveHealth(&services, state.health); err != nil {
		return err
	}
	var waiting standby
	for reason := ""; ; {
		err := lead(ctx, &options, func(ctx context.Context, f *Farm) error {
			state.farm.Store(f)
			defer state.farm.Store(nil)
			return serve(ctx, f)
		})
		state.storeAway.Store(errors.Is(err, store.ErrAway))
		temporary := options.Config.Redis != "" && (errors.Is(err, store.ErrInUse) || errors.Is(err, store.ErrAway))
		if !temporary && !errors.Is(err, errStoreLost) {
			return err
		}
		if ctx.Err() == nil && reason != err.Error() {
			reason = err.Error()
			options.Log.Warn("waiting for the store", "reason", reason)
		}
		options.seize = waiting.wait(ctx, options, err)
		if ctx.Err() != nil {
			return nil
		}
		options = options.refreshed()
		options.wasStandby = true
	}
}

// refreshed reloads the config file, if it is valid. A standby may have
// waited for days, and must not take over with old settings.
func (o Options) refreshed() Options {
	if content, ok := o.Config.FileContent(); ok && isRegular(o.Config.File()) {
		if _, version := watch.Open(o.Config.File(), configs.LargestFile); version.Content != string(content) {
			if next, err := o.reloaded(version); err == nil {
				return next
			}
		}
	}
	return o
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// lead opens the farm, and calls serve until the store is lost. It leaves the last
// config that was in force in options, since the file may be broken by the next call.
func lead(ctx context.Context, options *Options, serve func(context.Context, *Farm) error) error {
	f, err := openToServe(ctx, *options)
	if err != nil {
		return err
	}
	held, release := context.WithCancelCause(ctx)
	defer release(nil)
	go func() {
		select {
		case <-f.store.Lost():
			release(fmt.Errorf("%w: %s", errStoreLost, f.StoreStatus().StoreFault))
		case <-held.Done():
		}
	}()
	err = serve(held, f)
	if errors.Is(context.Cause(held), errStoreLost) {
		err = context.Cause(held)
	}
	err = errors.Join(err, f.Close())
	if f.configWatcher != nil {
		options.Config = f.configWatcher.options.Config
	}
	return err
}

// openToServe is Open for a coordinator: on Redis if the config names it, and
// with the config's scoring options applied to the stored problems.
func openToServe(ctx context.Context, options Options) (f *Farm, err error) {
	config := options.Config
	if config.NATS != "" && config.NATSListen != "" {
		return nil, fmt.Errorf("%w: give either --nats, for an outside server, or --nats-listen, for the built-in one", ErrSettings)
	}
	if config.Redis == "" {
		f, err = Open(ctx, options)
	} else {
		f, err = open(ctx, options, options.openRedis)
	}
	if err != nil {
		return nil, err
	}
	switch err := f.ApplyOptions(ctx); {
	case options.wasStandby && errors.Is(err, problemfile.ErrUnusable):
		options.Log.Warn("some problems keep their earlier scoring options", "error", err)
	case err != nil:
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
