package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/store"
)

// The tables of pushed games, each with its keys and values.
const (
	gamesTable    store.Table = "games"    // game: gameRecord
	contentsTable store.Table = "contents" // hash: the bytes of a package's file
)

// A gameRecord is all that has been pushed for one game.
type gameRecord struct {
	// Packages are those that are kept, the one in force last.
	Packages []packageRecord
	// Builds are the solver builds that have been pushed, the latest last.
	Builds []buildRecord
}

type packageRecord struct {
	Package *plugin.Package
	Pushed  time.Time
	// Info is the game's, if the package has rules. It serves while they cannot be run.
	Info games.Info
}

type buildRecord struct {
	Solver, Build string
	Pushed        time.Time
	Revoked       bool
}

func (r gameRecord) current() packageRecord { return r.Packages[len(r.Packages)-1] }

// A library is the farm's pushed games. It never changes once it is in force.
type library struct {
	records map[string]gameRecord
}

func (l *library) with(game string, record gameRecord) *library {
	next := &library{records: cloneMap(l.records)}
	next.records[game] = record
	return next
}

// pushed returns a game's package in force, or nil. Like revoked, it may be
// called with or without Coordinator.mu.
func (c *Coordinator) pushed(game string) *plugin.Package {
	if record := c.library.Load().records[game]; len(record.Packages) > 0 {
		return record.current().Package
	}
	return nil
}

// revoked reports whether a solver build's answers are withdrawn.
func (c *Coordinator) revoked(game, build string) bool {
	return slices.ContainsFunc(c.library.Load().records[game].Builds, func(b buildRecord) bool { return b.Revoked && b.Build == build })
}

// packageByHash finds any package that is kept.
func (c *Coordinator) packageByHash(_ context.Context, hash string) (*plugin.Package, error) {
	for record := range maps.Values(c.library.Load().records) {
		for _, kept := range slices.Backward(record.Packages) {
			if kept.Package.Hash() == hash {
				return kept.Package, nil
			}
		}
	}
	return nil, errors.New("this farm has no such package")
}

// content returns a file of a kept package.
func (c *Coordinator) content(ctx context.Context, hash string) ([]byte, error) {
	return read[[]byte](ctx, c.store, contentsTable, hash)
}

func (c *Coordinator) resumeGames(ctx context.Context) error {
	names, err := c.store.Keys(ctx, gamesTable)
	if err != nil {
		return err
	}
	resumed := &library{}
	for _, name := range names {
		record, err := read[gameRecord](ctx, c.store, gamesTable, name)
		if err != nil {
			return fmt.Errorf("resuming the game %s: %w", name, err)
		}
		resumed = resumed.with(name, record)
	}
	c.library.Store(resumed)
	return nil
}
