package coordinator

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// RestoredGame is the result of restoring a game's package and revocations.
type RestoredGame struct {
	Name     string   `json:"name"`
	Change   Change   `json:"change"`
	Warnings []string `json:"warnings,omitempty"`
}

// archivedGame has only the package in force.
func (c *Coordinator) archivedGame(ctx context.Context, name string) (game backup.Game, err error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return game, err
	}
	defer c.adding.Release(1)
	record := c.library.Load().records[name]
	game = backup.Game{
		Name: name, Contents: map[string][]byte{},
		Builds: mapEach(record.Builds, func(b buildRecord) backup.Build { return backup.Build(b) }),
		Revoked: mapEach(record.Revoked, func(id answerID) backup.RevokedAnswer {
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
		if game.Contents[file.Hash], err = c.content(ctx, file.Hash); err != nil {
			break
		}
	}
	return game, err
}

// RestoreGame gives the farm a backup's package unless it has one, and the builds
// that it does not know. Rules that may not run here are stored all the same.
// The game must come from a backup.Reader.
func (c *Coordinator) RestoreGame(ctx context.Context, archived backup.Game) (result RestoredGame, err error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer c.adding.Release(1)
	library := c.library.Load()
	own, known := library.records[archived.Name]
	if !known && len(library.records) >= mostGames {
		return result, problemfile.Unusable(archived.Name, fmt.Errorf("a farm holds at most %d games; restore into another", mostGames))
	}
	result = RestoredGame{Name: archived.Name, Change: Merged}
	record := own.withHistory(archived, known)
	var contents map[string][]byte
	var rules games.Game
	switch p := archived.Package; {
	case p == nil:
	case len(own.Packages) == 0:
		kept := packageRecord{Package: p, Pushed: archived.Pushed}
		if contents, err = c.newContents(p, archived.Contents); err != nil {
			return result, problemfile.Unusable(archived.Name, err)
		}
		if p.Manifest.HasRules() && !library.compiled[archived.Name] {
			kept.Info = p.Info()
			if rules, err = c.openOrOutline(ctx, kept, c.contentsWith(contents)); err != nil {
				return result, err
			}
			kept.Info = rules.Info()
		}
		record.Packages = []packageRecord{kept}
	case own.Packages[len(own.Packages)-1].Package.Hash() != p.Hash():
		result.Warnings = append(result.Warnings, "its package differs from the farm's, which stays in force")
	}
	if outline, is := rules.(outline); is {
		result.Warnings = append(result.Warnings, "its problems are only stored, until its rules can run: "+outline.absent.Error())
	}

	if !known {
		result.Change = New
	} else if len(record.Packages) == len(own.Packages) && len(record.Builds) == len(own.Builds) {
		result.Change = Unchanged
		return result, nil
	}
	if err := c.storeGame(ctx, archived.Name, record, contents); err != nil {
		return result, err
	}
	c.install(archived.Name, record, rules)
	return result, c.followRestored(context.WithoutCancel(ctx), archived.Name, rules != nil)
}

// withHistory adds a backup's builds. Its revoked answers go only to a farm
// that does not know the game, as one that does may have let them back in.
func (r gameRecord) withHistory(archived backup.Game, known bool) gameRecord {
	builds := slices.DeleteFunc(mapEach(archived.Builds, func(b backup.Build) buildRecord { return buildRecord(b) }), func(b buildRecord) bool {
		return slices.ContainsFunc(r.Builds, func(own buildRecord) bool { return own.Build == b.Build })
	})
	r.Builds = slices.Concat(builds, r.Builds)
	if !known {
		r.Revoked = mapEach(archived.Revoked, func(a backup.RevokedAnswer) answerID { return answerID{a.Name, string(a.Part), a.Hash} })
	}
	return r
}

// followRestored takes up the files that were stored before their game was. The caller holds adding.
func (c *Coordinator) followRestored(ctx context.Context, game string, newRules bool) error {
	if err := c.followGames(ctx); err != nil {
		return err
	}
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if newRules && strings.HasPrefix(key, game+"/") {
			if err := c.resume(ctx, key); err != nil {
				return err
			}
		}
	}
	_, err = c.followRevocations(ctx, game, c.sortedFiles())
	return err
}
