package export

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	// windowsLockFile stands in for the folder, which Windows cannot lock.
	windowsLockFile = ".evofarm-lock"
	lockInterval    = 20 * time.Millisecond
)

// lock lets one pull at a time into the folder. Otherwise a slow pull could write
// its answer over the better one of a fast pull.
func (f *Folder) lock(ctx context.Context, log *slog.Logger) (unlock func(), err error) {
	lock := flock.New(f.path, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(f.pathOf(windowsLockFile))
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		log.Info("waiting for another command that is writing to " + f.path)
		_, err = lock.TryLockContext(ctx, lockInterval)
	}
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		// Some network folders have no locks. Each file is still checked just before it is replaced.
		log.Debug("cannot lock "+f.path, "error", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
