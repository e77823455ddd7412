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

var errDeposed = errors.New("the store must be opened again")

// Coordinate calls serve with the open farm. On Redis it first waits for as
// long as that is away or another coordinator's. If it later loses the store,
// it ends serve's context and waits again.
func Coordinate(ctx context.Context, options Options, serve func(context.Context, *Farm) error) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	var state post
	if err := options.serveHealth(&services, state.health); err != nil {
		return err
	}
	var waiting standby
	for reason := ""; ; {
		err := tenure(ctx, &options, func(ctx context.Context, f *Farm) error {
			state.farm.Store(f)
			defer state.farm.Store(nil)
			return serve(ctx, f)
		})
		state.storeAway.Store(errors.Is(err, store.ErrAway))
		passing := options.Config.Redis != "" && (errors.Is(err, store.ErrInUse) || errors.Is(err, store.ErrAway))
		if !passing && !errors.Is(err, errDeposed) {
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
		options.waited = true
	}
}

// refreshed has the config file as it is now, if that is sound. A coordinator
// may have waited for days, and must not take over with the weights of then.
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

// tenure leaves in options the last config that was in force, since the file may be broken by then.
func tenure(ctx context.Context, options *Options, serve func(context.Context, *Farm) error) error {
	f, err := openToServe(ctx, *options)
	if err != nil {
		return err
	}
	held, release := context.WithCancelCause(ctx)
	defer release(nil)
	go func() {
		select {
		case <-f.store.Lost():
			release(fmt.Errorf("%w: %s", errDeposed, f.StoreStatus().StoreFault))
		case <-held.Done():
		}
	}()
	if err = serve(held, f); errors.Is(context.Cause(held), errDeposed) {
		err = context.Cause(held)
	}
	if err = errors.Join(err, f.Close()); f.follower != nil {
		options.Config = f.follower.options.Config
	}
	return err
}

// openToServe is Open for a coordinator: on Redis if the config names it, and
// with the config's scoring options applied to the stored problems.
func openToServe(ctx context.Context, options Options) (f *Farm, err error) {
	config := options.Config
	if config.NATS != "" && config.NATSListen != "" {
		return nil, fmt.Errorf("%w: give either --nats, for an outside server, or --nats-listen, for an embedded one", ErrSettings)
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
	case options.waited && errors.Is(err, problemfile.ErrUnusable):
		options.Log.Warn("some problems keep their earlier scoring options", "error", err)
	case err != nil:
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
