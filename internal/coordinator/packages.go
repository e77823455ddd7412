package coordinator

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/store"
)

const (
	mostGames = 64
	// keptPackages lets running jobs find theirs, and makes going back cheap.
	keptPackages = 4
	// keptBuilds bounds those that are not revoked.
	keptBuilds = 256
)

// with returns the record with another package in force. Beyond the latest
// packages, it keeps one for each of some rules versions.
func (r gameRecord) with(next packageRecord, neededRules ...int) gameRecord {
	hash := next.Package.Hash()
	r.Packages = slices.DeleteFunc(slices.Clone(r.Packages), func(kept packageRecord) bool { return kept.Package.Hash() == hash })
	r.Packages = append(r.Packages, next)
	for i := len(r.Packages) - keptPackages - 1; i >= 0; i-- {
		rules := r.Packages[i].Info.Rules
		if !slices.Contains(neededRules, rules) || slices.ContainsFunc(r.Packages[i+1:], func(later packageRecord) bool { return later.Info.Rules == rules }) {
			r.Packages = slices.Delete(r.Packages, i, i+1)
		}
	}

	r.Builds = slices.Clone(r.Builds)
	for _, solver := range next.Package.Manifest.Solvers {
		build := buildRecord{Solver: solver.Name, Build: next.Package.Build(solver), Pushed: next.Pushed}
		build.Revoked = r.revoked(build.Build)
		if i := slices.IndexFunc(r.Builds, func(b buildRecord) bool { return b.Solver == build.Solver && b.Build == build.Build }); i >= 0 {
			build = r.Builds[i]
			r.Builds = slices.Delete(r.Builds, i, i+1)
		}
		r.Builds = append(r.Builds, build)
	}
	for i, room := len(r.Builds)-1, keptBuilds; i >= 0; i-- {
		if r.Builds[i].Revoked {
			continue
		}
		room--
		if room < 0 {
			r.Builds = slices.Delete(r.Builds, i, i+1)
		}
	}
	return r
}

func (r gameRecord) revoked(build string) bool {
	return slices.ContainsFunc(r.Builds, func(b buildRecord) bool { return b.Revoked && b.Build == build })
}

func (r gameRecord) hasRevocations() bool {
	return len(r.Revoked) > 0 || slices.ContainsFunc(r.Builds, func(b buildRecord) bool { return b.Revoked })
}

// pushed returns a game's package in force, or nil. Like revoked, it may be
// called with or without Coordinator.mu.
func (c *Coordinator) pushed(game string) *plugin.Package {
	return c.library.Load().inForce(game).Package
}

// revoked reports whether a solver build's answers are withdrawn.
func (c *Coordinator) revoked(game, build string) bool {
	return build != "" && c.library.Load().records[game].revoked(build)
}

// content returns a file of a kept package.
func (c *Coordinator) content(ctx context.Context, hash string) ([]byte, error) {
	return read[[]byte](ctx, c.store, contentsTable, hash)
}

// Lacks picks out the contents that a push would have to bring.
func (c *Coordinator) Lacks(_ context.Context, hashes []string) ([]string, error) {
	kept := c.library.Load().contents()
	return slices.DeleteFunc(append([]string{}, hashes...), func(hash string) bool {
		_, has := kept[hash]
		return has
	}), nil
}

// newContents checks the contents that came with a package, and returns those that the farm lacks.
func (c *Coordinator) newContents(p *plugin.Package, given map[string][]byte) (map[string][]byte, error) {
	kept := c.library.Load().contents()
	news := map[string][]byte{}
	for _, file := range p.Files {
		if size, has := kept[file.Hash]; has && size == file.Size {
			continue
		}
		content, came := given[file.Hash]
		if !came || int64(len(content)) != file.Size || plugin.HashOf(content) != file.Hash {
			return nil, fmt.Errorf("%s did not arrive whole; send the package again", file.Path)
		}
		news[file.Hash] = content
	}
	return news, nil
}

// storeGame writes a game's record last, so that it never names a content that is not there.
func (c *Coordinator) storeGame(ctx context.Context, name string, record gameRecord, contents map[string][]byte) error {
	for hash, content := range contents {
		if err := c.store.Write(ctx, put(contentsTable, hash, content)); err != nil {
			return err
		}
	}
	return c.store.Write(ctx, put(gamesTable, name, record))
}

// sweepContents erases those of packages that are no longer kept, or whose push
// was cut off. It goes by the store, where a write that reported failure may yet
// have happened. The caller holds adding.
func (c *Coordinator) sweepContents(ctx context.Context) error {
	records, err := c.readGames(ctx)
	if err != nil {
		return err
	}
	stored, err := c.store.Keys(ctx, contentsTable)
	if err != nil {
		return err
	}
	needed := (&library{records: records}).contents()
	maps.Copy(needed, c.library.Load().contents())
	var changes []store.Change
	for _, hash := range stored {
		if _, is := needed[hash]; !is {
			changes = append(changes, erase(contentsTable, hash))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return c.store.Write(ctx, changes...)
}

func (c *Coordinator) readGames(ctx context.Context) (map[string]gameRecord, error) {
	names, err := c.store.Keys(ctx, gamesTable)
	records := map[string]gameRecord{}
	for _, name := range names {
		if records[name], err = read[gameRecord](ctx, c.store, gamesTable, name); err != nil {
			break
		}
	}
	return records, err
}
