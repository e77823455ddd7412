package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// meansRedis reports whether a command is for the farm in the config's Redis, and
// not for that of the data folder. It fails if it cannot tell.
func (o Options) meansRedis(ctx context.Context, intent Intent) (bool, error) {
	switch {
	case o.Config.Redis == "" || o.Config.Farm != "" && !intent.RedisFlag:
		return false, nil
	case intent.RedisFlag || !intent.DataFlag || o.hasRunOnRedis(ctx):
		return true, nil
	case intent.BackupOrRestore:
		return false, nil
	case o.HasStore(ctx):
		return false, fmt.Errorf("%w: the config names a Redis, but the farm in %s has a built-in store; to use Redis, leave out --data; to use that store, add --set redis=",
			ErrSettings, o.Config.Data)
	}
	return true, nil
}

// hasRunOnRedis reports whether a coordinator has used the data folder with any Redis.
func (o Options) hasRunOnRedis(ctx context.Context) bool {
	if o.dataInUse() {
		own, _ := o.ownAddress()
		return own.Redis != ""
	}
	places, _ := o.replicas().Places(ctx) // Opening the farm reports any error.
	return slices.ContainsFunc(places, func(place replica.Place) bool { return place != replica.Embedded })
}

// checkNotOnRedis keeps a command that names no Redis from an old embedded store,
// if the farm that last ran in the data folder is on Redis.
func (o Options) checkNotOnRedis(ctx context.Context, intent Intent) error {
	if intent.DataFlag && (intent.BackupOrRestore || o.HasStore(ctx)) || o.Config.IsGiven("redis") && o.Config.Redis == "" {
		return nil
	}
	places, _ := o.replicas().Places(ctx) // Opening the farm reports any error.
	if len(places) == 0 || places[0] == replica.Embedded {
		return nil
	}
	advice := fmt.Sprintf("start its coordinator, or add --set redis=redis://%s", places[0])
	if o.HasStore(ctx) {
		advice += fmt.Sprintf("; for the older farm in that folder, add --data %s", o.Config.Data)
	}
	return fmt.Errorf("%w: the farm that last ran in %s is on Redis, and is stopped; %s", ErrSettings, o.Config.Data, advice)
}

// checkNotMoved keeps a search from the embedded store of a farm that has since run on Redis.
func (o Options) checkNotMoved(ctx context.Context) error {
	if o.noSearch || o.temporary || o.Config.IsGiven("redis") && o.Config.Redis == "" {
		return nil
	}
	place, err := o.replicas().MovedTo(ctx)
	if err != nil || place == replica.Embedded {
		return err
	}
	return fmt.Errorf("%w: the farm in %s has moved to Redis, so its built-in store is out of date; run coordinator --redis redis://%s, choose another folder with --data, or add --set redis= to go on with the old store", ErrSettings, o.Config.Data, place)
}

// reachRedis finds the coordinator of the farm in the config's Redis, or else opens that farm here.
func (o Options) reachRedis(ctx context.Context, intent Intent) (Connection, error) {
	place, err := o.redisPlace()
	if err != nil {
		return Connection{}, err
	}
	own, ownErr := o.dialOwn(ctx)
	if recorded, _ := o.ownAddress(); recorded.Redis == place {
		if ownErr != nil {
			return Connection{}, ownErr
		}
		if own != nil {
			return remote(own), nil
		}
	}
	id, err := o.farmInRedis(ctx)
	if err != nil {
		return Connection{}, err
	}
	if own != nil && own.ID() == id {
		return remote(own), nil
	}
	if client, err := o.dial(ctx, cmp.Or(o.Config.Listen, DefaultListen)); err == nil && client.ID() == id {
		return remote(client), nil
	}
	if intent.Running {
		return Connection{}, ErrNotRunning
	}
	return o.connectToStoppedOnRedis(ctx, id != "" || intent.Create)
}

// connectToStoppedOnRedis waits for the lease of a coordinator that has just died.
func (o Options) connectToStoppedOnRedis(ctx context.Context, create bool) (Connection, error) {
	deadline := time.Now().Add(store.LeaseTime + standbyPause)
	f, err := o.openStoppedOnRedis(ctx, create)
	for errors.Is(err, store.ErrInUse) && time.Now().Before(deadline) && regularly.Sleep(ctx, standbyPause) {
		f, err = o.openStoppedOnRedis(ctx, create)
	}
	if errors.Is(err, store.ErrInUse) {
		err = fmt.Errorf("%w; reach the running farm with --farm URL", err)
	}
	if err != nil {
		return Connection{}, err
	}
	return f.connection("Redis"), nil
}

// openStoppedOnRedis leaves the data folder alone, unless a coordinator has kept a private copy there.
func (o Options) openStoppedOnRedis(ctx context.Context, create bool) (*Farm, error) {
	place, err := o.redisPlace()
	if err != nil {
		return nil, err
	}
	if !o.dataInUse() {
		places, _ := o.replicas().Places(ctx) // The farm can be reached without its copy.
		if slices.Contains(places, place) {
			return open(ctx, o.withoutSearch(), o.openRedis)
		}
	}
	if !create {
		return nil, fmt.Errorf("%w in that Redis database; check the address, or name a farm with --farm", ErrNoFarm)
	}
	stored, err := store.OpenRedis(ctx, o.Config.Redis, store.RedisOptions{})
	if err != nil {
		return nil, err
	}
	f := &Farm{options: o.withoutSearch(), store: stored}
	f.closers.add(stored.Close)
	f.options.ensureHost(&f.closers, "")
	stamped, err := replica.Stamped(ctx, stored, o.schema())
	if err == nil {
		f.Coordinator, err = f.options.openCoordinator(ctx, stamped)
	}
	if err != nil {
		return nil, errors.Join(err, f.closers.close())
	}
	f.closers.addStop(f.Coordinator.Close)
	f.SetKnown(f.options.Known)
	return f, nil
}
