package farm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

func (o Options) schema() replica.Schema { return coordinator.Schema(o.Games) }

func (o Options) replicas() replica.Folder {
	return replica.Folder{Path: o.path(replicaFolder), Schema: o.schema(), Log: o.Log, Visiting: o.noSearch}
}

// HasStore reports whether the data folder holds a farm with an embedded store,
// or the private copy from which that store is made again.
func (o Options) HasStore(ctx context.Context) bool {
	if _, err := os.Stat(o.path(storeFile)); err == nil {
		return true
	}
	// Opening the farm reports any error.
	places, err := o.replicas().Places(ctx)
	return err != nil || slices.Contains(places, replica.Embedded)
}

// openEmbedded opens the store in the data folder.
func (o Options) openEmbedded(ctx context.Context) (store.Store, error) {
	open := func(context.Context) (store.Store, error) { return store.OpenBolt(o.path(storeFile)) }
	if o.temporary {
		return open(ctx)
	}
	if err := o.checkNotMoved(ctx); err != nil {
		return nil, err
	}
	stored, err := o.replicas().Open(ctx, replica.Embedded, open)
	if _, damaged := errors.AsType[*store.DamagedError](err); damaged {
		return nil, o.adviseOnDamage(err)
	}
	if err != nil {
		return nil, err
	}
	return stored, nil
}

// ErrDamaged means that the embedded store is damaged, and has no private copy.
var ErrDamaged = errors.New("there is no private copy to repair it from")

func (o Options) adviseOnDamage(cause error) error {
	advice := "move the file away; then restore a backup, or add the problems and import your answers"
	if files, _ := os.ReadDir(o.MirrorFolder()); len(files) > 0 {
		advice += "\nthe bests are also in " + o.MirrorFolder() + ", from which a coordinator takes them back"
	}
	return fmt.Errorf("%w, and %w\n%s", cause, ErrDamaged, advice)
}

func (o Options) redisPlace() (replica.Place, error) {
	address, err := store.RedisAddress(o.Config.Redis)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrSettings, err)
	}
	return replica.Place(strings.Replace(address, "localhost:", "127.0.0.1:", 1)), nil
}

// openRedis opens the store in the config's Redis.
func (o Options) openRedis(ctx context.Context) (store.Store, error) {
	place, err := o.redisPlace()
	if err != nil {
		return nil, err
	}
	redis := store.RedisOptions{Watched: replica.Watched(o.schema()), Seize: o.seize, Owner: rand.Text()}
	stored, err := o.replicas().Open(ctx, place, func(ctx context.Context) (store.Store, error) {
		primary, err := store.OpenRedis(ctx, o.Config.Redis, redis)
		redis.Seize = false // Only a standby has compared the store with its copy.
		return primary, err
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}

// readRedis calls use with the config's Redis, which another coordinator may be writing.
func (o Options) readRedis(use func(replica.Place, store.RedisReader) error) error {
	place, err := o.redisPlace()
	if err != nil {
		return err
	}
	reader, err := store.ReadRedis(o.Config.Redis)
	if err != nil {
		return err
	}
	return errors.Join(use(place, reader), reader.Close())
}

// farmInRedis returns the ID of the farm in the config's Redis, or "" if it has none.
func (o Options) farmInRedis(ctx context.Context) (id string, err error) {
	err = o.readRedis(func(_ replica.Place, reader store.RedisReader) error {
		id, err = replica.FarmID(ctx, o.schema(), reader)
		return err
	})
	return id, err
}

func (f *Farm) place() replica.Place {
	if replicated, ok := f.store.(*replica.Store); ok {
		return replicated.Place()
	}
	return replica.Embedded
}
