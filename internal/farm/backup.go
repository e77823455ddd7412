package farm

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/store"
)

// A Move is a backup or a restore, which can also reach a stopped farm in Redis.
type Move struct {
	Intent
	// RedisFlag and DataFlag say that these were named on the command line itself.
	RedisFlag, DataFlag bool
	// ID is for a stopped farm that has no problems to take. It is empty for a backup.
	ID string
}

// ReachToMove is Reach, except that with no coordinator at hand it goes to the
// config's Redis, as a coordinator with that config would.
func ReachToMove(ctx context.Context, options Options, move Move) (connection Connection, err error) {
	if options.meansRedis(ctx, move) {
		connection, err = options.visitRedis(ctx, move.Create)
	} else {
		connection, err = Reach(ctx, options, move.Intent)
	}
	if stopped, here := connection.Service.(*coordinator.Coordinator); here && move.ID != "" {
		if err := stopped.TakeID(ctx, move.ID); err != nil {
			return Connection{}, errors.Join(err, connection.Close())
		}
	}
	return connection, err
}

func (o Options) meansRedis(ctx context.Context, move Move) bool {
	switch {
	case o.Config.Redis == "":
		return false
	case move.RedisFlag:
		return true
	case move.DataFlag || o.Config.Farm != "":
		return false
	}
	own, err := o.dialOwn(ctx)
	return own == nil && err == nil
}

// visitRedis leaves the data folder alone: its claims may be for another farm.
func (o Options) visitRedis(ctx context.Context, create bool) (_ Connection, err error) {
	stored, err := store.OpenRedis(ctx, o.Config.Redis)
	switch {
	case errors.Is(err, store.ErrAddress):
		return Connection{}, fmt.Errorf("%w: %w", ErrSettings, err)
	case errors.Is(err, store.ErrInUse):
		return Connection{}, fmt.Errorf("%w; reach the running farm with --farm URL", err)
	case err != nil:
		return Connection{}, err
	}
	f := &Farm{options: o, store: stored}
	f.closers.add(stored.Close)
	defer func() {
		if err != nil {
			err = errors.Join(err, f.closers.close())
		}
	}()
	switch exists, err := coordinator.Exists(ctx, stored); {
	case err != nil:
		return Connection{}, err
	case !exists && !create:
		return Connection{}, errors.New("there is no farm in that Redis database; check the address, or name a farm with --farm or --data")
	}
	f.options.ensureHost(&f.closers, "")
	if f.Coordinator, err = f.options.openCoordinator(ctx, stored); err != nil {
		return Connection{}, err
	}
	return Connection{Service: f.Coordinator, Place: "stopped, in Redis", Close: f.Close}, nil
}
