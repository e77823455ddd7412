package farm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
)

// ResetResult is the result of Reset.
type ResetResult struct {
	// Farm is the new farm's ID, and Former the old one's.
	Farm   string `json:"farm"`
	Former string `json:"former"`
	// Backup is the path of the old farm's backup.
	Backup string `json:"backup"`
}

// Reset puts a new, empty farm in the place of a stopped one, of which it first writes a backup.
func Reset(ctx context.Context, options Options, intent Intent) (result ResetResult, err error) {
	openStore, err := options.storeToReset(ctx, intent)
	if err != nil {
		return result, err
	}
	if options.dataInUse() {
		return result, fmt.Errorf("the farm in %s is running; stop it first", options.Config.Data)
	}
	old, err := open(ctx, options.withoutSearch(), openStore)
	if err != nil {
		return result, err
	}
	result.Former = old.ID()
	result.Backup = options.path(fmt.Sprintf("farm-%s-%s.zip", old.ID(), time.Now().Format("20060102-150405")))
	if err := errors.Join(old.backUpAndErase(ctx, result.Backup), old.closers.close()); err != nil {
		return result, err
	}
	fresh, err := open(ctx, options.withoutSearch(), openStore)
	if err != nil {
		return result, err
	}
	result.Farm = fresh.ID()
	return result, errors.Join(fresh.clearFormerMirror(ctx), fresh.Close())
}

func (o Options) storeToReset(ctx context.Context, intent Intent) (func(context.Context) (store.Store, error), error) {
	if o.Config.Farm != "" && !intent.RedisFlag {
		return nil, fmt.Errorf("%w: reset works only on a stopped farm, on its own machine; name it with --data or --redis", ErrSettings)
	}
	switch onRedis, err := o.meansRedis(ctx, intent); {
	case err != nil:
		return nil, err
	case onRedis:
		return o.openRedis, nil
	}
	if err := o.checkNotOnRedis(ctx, intent); err != nil {
		return nil, err
	}
	if !o.HasStore(ctx) {
		return nil, fmt.Errorf("%w in %s, so there is nothing to reset", ErrNoFarm, o.Config.Data)
	}
	return o.openEmbedded, nil
}

// backUpAndErase writes a backup, and then empties the farm's store.
func (f *Farm) backUpAndErase(ctx context.Context, backupPath string) error {
	err := atomicfile.WriteWith(backupPath, 0o644, func(zip *os.File) error { return f.Backup(ctx, zip) })
	if err != nil {
		return fmt.Errorf("nothing was reset, because the backup failed: %w", err)
	}
	replicated, ok := f.store.(*replica.Store)
	if !ok {
		return errors.New("a temporary farm cannot be reset")
	}
	return coordinator.Reset(ctx, replicated)
}

// clearFormerMirror keeps a farm from taking back the mirrored answers of one that was reset.
func (f *Farm) clearFormerMirror(ctx context.Context) error {
	replicated, ok := f.store.(*replica.Store)
	if !ok {
		return nil
	}
	former, err := replicated.Former(ctx)
	if err != nil {
		return err
	}
	// A restore may have given this farm a former ID.
	return export.SetAside(f.options.MirrorFolder(), slices.DeleteFunc(former, func(id string) bool { return id == f.ID() }))
}
