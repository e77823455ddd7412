package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/store"
)

// Exists reports whether a store holds a farm, without starting one there.
func Exists(ctx context.Context, in store.Store) (bool, error) {
	_, err := in.Get(ctx, farmTable, farmKey)
	return err == nil, ignoreNotFound(err)
}

// Backup writes the whole farm as an archive, one answer at a time. Each problem's
// bests are those of one moment, and nothing waits for out. After an error, out holds no zip.
func (c *Coordinator) Backup(ctx context.Context, out io.Writer) (err error) {
	defer func() {
		// A reply that has begun cannot tell of it.
		if err != nil {
			c.log.Info("a backup did not finish", "error", err)
		}
	}()
	settings, err := c.archivedSettings(ctx)
	if err != nil {
		return err
	}
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil {
		return err
	}
	archive := backup.NewWriter(out, backup.Farm{ID: c.id, Restored: c.Farms()[1:], Settings: settings})
	for _, name := range slices.Sorted(maps.Keys(c.library.Load().records)) {
		game, err := c.archivedGame(ctx, name)
		if err == nil {
			err = archive.AddGame(game)
		}
		if err != nil {
			return fmt.Errorf("backing up the game %s: %w", name, err)
		}
	}
	for _, key := range keys {
		game, name, _ := strings.Cut(key, "/")
		file := &fileBackup{Coordinator: c, key: fileKey{game, name}, archive: archive}
		problem, err := file.problem(ctx)
		if err == nil {
			err = archive.Add(problem)
		}
		if err != nil {
			return fmt.Errorf("backing up %s: %w", key, err)
		}
	}
	return archive.Finish()
}

// withStored calls use while nobody else can change a file's answers. The file
// has no sheet unless it is loaded, no revisions unless it is stored, and no
// game unless this program has that.
func (c *Coordinator) withStored(ctx context.Context, key fileKey, use func(*problemFile) error) error {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.adding.Release(1)
	f := &problemFile{key: key, record: fileRecord{Game: key.game, Name: key.name}}
	game, unknown := c.games().Game(key.game)
	if unknown != nil {
		record, err := read[fileRecord](ctx, c.store, filesTable, key.String())
		if err == nil {
			f.record = record
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return use(f)
	}
	f, err := c.fileNamed(ctx, game, key.name)
	if err != nil {
		return err
	}
	return c.inTurn(ctx, f, func() error { return use(f) })
}
