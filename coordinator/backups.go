package coordinator

import (
	"context"
	"io"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
)

// Backup writes the whole farm as an archive. After an error, out holds no zip.
func (c *Coordinator) Backup(ctx context.Context, out io.Writer) error {
	err := c.backups.Backup(ctx, out)
	if err != nil {
		// A reply that has begun cannot tell of the error.
		c.log.Info("a backup did not finish", "error", err)
	}
	return err
}

// TakeID gives a farm with no problems the ID of the one that is to be restored
// into it. Nothing else may be using the coordinator.
func (c *Coordinator) TakeID(ctx context.Context, id string) error {
	keys, err := c.store.FileKeys(ctx)
	if err != nil || len(keys) > 0 || id == c.ID() {
		return err
	}
	return c.registry.SetID(ctx, id)
}

// RestoreGame gives the farm a backup's package unless it has one, and its builds
// and revocations. The game must come from a backup.Reader.
func (c *Coordinator) RestoreGame(ctx context.Context, archived backup.Game) (api.RestoredGame, error) {
	return asAdmin(ctx, c, func() (api.RestoredGame, error) {
		defer c.gamesChanged()
		return c.backups.Game(ctx, archived)
	})
}

// RestoreSettings adds a backup's values from config set, except where the farm has its own.
func (c *Coordinator) RestoreSettings(ctx context.Context, archived backup.Farm) (api.RestoredSettings, error) {
	return c.backups.Settings(ctx, archived)
}

// Restore adds what the farm lacks of a backup's problem, and takes nothing away.
// The problem must come from a backup.Reader.
func (c *Coordinator) Restore(ctx context.Context, archived backup.Problem) (api.Restored, error) {
	return asAdmin(ctx, c, func() (api.Restored, error) {
		// Restored bests keep their old times, which a cached timeline has passed.
		defer c.reports.ForgetTimelines()
		return c.backups.Problem(ctx, archived)
	})
}
