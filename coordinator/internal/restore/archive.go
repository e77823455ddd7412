// Package restore writes a farm to a backup, and merges a backup into a farm.
package restore

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/dispatch"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/coordinator/internal/submissions"
	"github.com/evofarm/evofarm/internal/backup"
)

// Farm is the parts of a coordinator that a backup covers.
type Farm struct {
	Store       records.Store
	Registry    *registry.Registry
	Bests       *bests.Bests
	Dispatcher  *dispatch.Dispatcher
	Submissions *submissions.Submissions
	Log         *slog.Logger
}

// Backup writes the whole farm, one answer at a time. It takes no lock and waits for
// no judge. Each problem's bests are those of one moment. After an error, out holds no zip.
func (farm Farm) Backup(ctx context.Context, out io.Writer) error {
	// The stored ones, since a command that was run without the farm's config has not all of them in force.
	amendments, err := farm.Store.Amendments(ctx)
	if err != nil {
		return err
	}
	keys, err := farm.Store.FileKeys(ctx)
	if err != nil {
		return err
	}
	state := farm.Registry.State()
	settings := convertEach(amendments, func(a configs.Amendment) backup.Setting { return backup.Setting(a) })
	archive := backup.NewWriter(out, backup.Farm{ID: state.Farm.ID, Restored: state.Farm.Restored, Settings: settings})
	for _, name := range slices.Sorted(maps.Keys(state.Records)) {
		game, err := farm.archivedGame(ctx, name, state.Records[name])
		if err == nil {
			err = archive.AddGame(game)
		}
		if err != nil {
			return fmt.Errorf("backing up the game %s: %w", name, err)
		}
	}
	for _, key := range keys {
		if err := (fileBackup{farm, key, archive}).write(ctx); err != nil {
			return fmt.Errorf("backing up %s: %w", key, err)
		}
	}
	return archive.Finish()
}

// archivedGame has only the package in force.
func (farm Farm) archivedGame(ctx context.Context, name string, record records.Game) (game backup.Game, err error) {
	game = backup.Game{
		Name: name, Contents: map[string][]byte{},
		Decided: record.Decided,
		Builds:  convertEach(record.Builds, func(b records.Build) backup.Build { return backup.Build(b) }),
		Revoked: convertEach(record.Revoked, func(id records.AnswerID) backup.RevokedAnswer {
			return backup.RevokedAnswer{Name: id.Name, Part: backup.Text(id.Part), Hash: id.Hash}
		}),
	}
	if len(record.Packages) == 0 {
		return game, nil
	}
	latest := record.Packages[len(record.Packages)-1]
	game.Package = latest.Package
	game.Pushed = latest.Pushed
	for _, file := range game.Package.Files {
		if game.Contents[file.Hash], err = farm.Store.Content(ctx, file.Hash); err != nil {
			break
		}
	}
	return game, err
}
