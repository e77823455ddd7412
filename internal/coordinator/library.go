package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A library is the farm's games. It never changes once it is in force.
type library struct {
	// compiled has the program's games by name.
	compiled map[string]bool
	// games has those first, and then the pushed ones. One whose rules cannot run here is an outline.
	games   problemfile.Catalogue
	records map[string]gameRecord
}

func newLibrary(compiled problemfile.Catalogue) *library {
	l := &library{compiled: map[string]bool{}, games: compiled}
	for _, info := range compiled.Infos() {
		l.compiled[info.Name] = true
	}
	return l
}

// with returns the library with a game's new record and, unless they are nil, its new rules.
func (l *library) with(name string, record gameRecord, rules games.Game) *library {
	next := &library{compiled: l.compiled, games: l.games, records: cloneMap(l.records)}
	next.records[name] = record
	if rules != nil {
		next.games = l.games.With(rules)
	}
	return next
}

// inForce is zero for a game with no package, or with one for another kind of
// program: it has rules for a compiled-in game, or only solvers for none.
func (l *library) inForce(game string) packageRecord {
	kept := l.records[game].Packages
	if len(kept) == 0 || kept[len(kept)-1].Package.Manifest.HasRules() == l.compiled[game] {
		return packageRecord{}
	}
	return kept[len(kept)-1]
}

// isPushed reports whether a game's rules come from a package.
func (l *library) isPushed(game string) bool {
	return !l.compiled[game] && l.inForce(game).Package != nil
}

func (l *library) pushedInfos() []games.Info { return l.games[len(l.compiled):].Infos() }

// contents has the size of each that a kept package needs, by hash.
func (l *library) contents() map[string]int64 {
	sizes := map[string]int64{}
	for _, record := range l.records {
		for _, kept := range record.Packages {
			for _, file := range kept.Package.Files {
				sizes[file.Hash] = file.Size
			}
		}
	}
	return sizes
}

func (c *Coordinator) games() problemfile.Catalogue { return c.library.Load().games }

// resumeGames opens the rules of every pushed game that may run here.
func (c *Coordinator) resumeGames(ctx context.Context, compiled problemfile.Catalogue) error {
	resumed := newLibrary(compiled)
	var err error
	if resumed.records, err = c.readGames(ctx); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(resumed.records)) {
		if kept := resumed.inForce(name); resumed.isPushed(name) {
			game, err := c.openOrOutline(ctx, kept, c.content)
			if err != nil {
				return fmt.Errorf("resuming the game %s: %w", name, err)
			}
			resumed.games = resumed.games.With(game)
		} else if kept.Package == nil && resumed.compiled[name] && len(resumed.records[name].Packages) > 0 {
			c.log.Warn("a pushed game is compiled in too, and its package is not used", "game", name)
		}
	}
	c.library.Store(resumed)
	return nil
}

// openOrOutline fails only if the store does, or ctx ends.
func (c *Coordinator) openOrOutline(ctx context.Context, kept packageRecord, contents plugin.Contents) (games.Game, error) {
	var storeErr error
	game, err := c.openRules(ctx, kept.Package, func(ctx context.Context, hash string) ([]byte, error) {
		content, err := contents(ctx, hash)
		storeErr = ignoreNotFound(err)
		return content, err
	})
	if err == nil || storeErr != nil || ctx.Err() != nil {
		return game, err
	}
	return outline{info: kept.Info, manifest: kept.Package.Manifest, absent: err}, nil
}

func (c *Coordinator) openRules(ctx context.Context, p *plugin.Package, contents plugin.Contents) (games.Game, error) {
	if c.host == nil {
		return nil, errors.New("this farm takes no games")
	}
	if p.Manifest.RulesRunCommands() && !c.mayRun(p) {
		return nil, fmt.Errorf("the game %s: %w", p.Manifest.Name, plugin.ErrCommandsRefused)
	}
	installed, err := c.host.Install(ctx, p, contents)
	if err != nil {
		return nil, err
	}
	game, err := installed.Game(ctx)
	if err == nil {
		_, err = problemfile.New(game)
	}
	return game, err
}

// mayRun reports whether a package's commands may run in this process.
func (c *Coordinator) mayRun(p *plugin.Package) bool {
	return c.host != nil && c.host.AllowCommands && (c.only == "" || c.only == p.Hash())
}

// install puts a game's record in force, with its new rules unless they are nil.
// Files under other rules rest from the same moment. The caller holds adding.
func (c *Coordinator) install(name string, record gameRecord, rules games.Game) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.library.Store(c.library.Load().with(name, record, rules))
	for key, f := range c.files {
		if key.game != name {
			continue
		}
		c.reopen(f)
	}
}

// announce tells those who follow the farm of a push, revocation or restore.
func (c *Coordinator) announce() {
	c.timelineCache.forget()
	c.subscribers.notify("")
}
