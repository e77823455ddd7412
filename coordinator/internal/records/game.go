package records

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
)

// A Game is all that has been pushed or revoked for one game.
type Game struct {
	// Packages are those that are kept, the one in force last.
	Packages []Package `cbor:"Packages"`
	// Builds are the solver builds that have been pushed, the latest last.
	Builds []Build `cbor:"Builds"`
	// Revoked are the answers that were revoked singly.
	Revoked []AnswerID `cbor:"Revoked"`
	// Decided has the time of the last revocation or undo of each build, and of each AnswerID.Key.
	Decided map[string]time.Time `cbor:"Decided,omitempty"`
}

// A Package is one push.
type Package struct {
	Package *plugin.Package `cbor:"Package"`
	Pushed  time.Time       `cbor:"Pushed"`
	// Info is the game's, if the package has rules. It serves while they cannot be run.
	Info games.Info `cbor:"Info"`
}

// A Build is one version of a solver.
type Build struct {
	Solver  string    `cbor:"Solver"`
	Build   string    `cbor:"Build"`
	Pushed  time.Time `cbor:"Pushed"`
	Revoked bool      `cbor:"Revoked"`
}

// An AnswerID names an answer in every revision of its problem.
type AnswerID struct {
	Name string `cbor:"Name"`
	Part string `cbor:"Part"`
	Hash string `cbor:"Hash"`
}

// Key names the answer in Game.Decided.
func (id AnswerID) Key() string { return Hash([]byte(id.Name + "/" + id.Part + "/" + id.Hash)) }

// Decide notes that a build or answer is revoked, or let back in, now.
func (g *Game) Decide(key string) {
	decided := map[string]time.Time{}
	maps.Copy(decided, g.Decided)
	decided[key] = time.Now()
	g.Decided = decided
}

// WithRevocationsOf returns the record with the builds and revocations of another. Where the
// two differ, the later decision stands. If neither has a time, the revocation does.
func (g Game) WithRevocationsOf(other Game) Game {
	isRevoked := func(key string, here, there bool) bool {
		if order := g.Decided[key].Compare(other.Decided[key]); order != 0 {
			return order > 0 && here || order < 0 && there
		}
		return here || there
	}
	merged := Game{Packages: g.Packages, Decided: maps.Clone(g.Decided)}
	unknown := slices.DeleteFunc(slices.Clone(other.Builds), func(b Build) bool {
		return slices.ContainsFunc(g.Builds, func(own Build) bool { return own.Build == b.Build })
	})
	for _, b := range slices.Concat(unknown, g.Builds) {
		b.Revoked = isRevoked(b.Build, g.BuildIsRevoked(b.Build), other.BuildIsRevoked(b.Build))
		merged.Builds = append(merged.Builds, b)
	}
	for _, id := range slices.Concat(g.Revoked, other.Revoked) {
		if !slices.Contains(merged.Revoked, id) && isRevoked(id.Key(), slices.Contains(g.Revoked, id), slices.Contains(other.Revoked, id)) {
			merged.Revoked = append(merged.Revoked, id)
		}
	}
	for key, at := range other.Decided {
		if merged.Decided == nil {
			merged.Decided = map[string]time.Time{}
		}
		if at.After(merged.Decided[key]) {
			merged.Decided[key] = at
		}
	}
	return merged
}

// HasSameRevocations reports whether two records agree on what is revoked, and since when.
func (g Game) HasSameRevocations(other Game) bool {
	unrevoked := func(b Build) bool { return !b.Revoked }
	return slices.Equal(g.Revoked, other.Revoked) && maps.EqualFunc(g.Decided, other.Decided, time.Time.Equal) &&
		len(slices.DeleteFunc(slices.Clone(g.Builds), unrevoked)) == len(slices.DeleteFunc(slices.Clone(other.Builds), unrevoked))
}

// BuildIsRevoked reports whether a solver build's answers are refused.
func (g Game) BuildIsRevoked(build string) bool {
	return build != "" && slices.ContainsFunc(g.Builds, func(b Build) bool { return b.Revoked && b.Build == build })
}

// HasRevocations reports whether any answer or build is revoked.
func (g Game) HasRevocations() bool {
	return len(g.Revoked) > 0 || slices.ContainsFunc(g.Builds, func(b Build) bool { return b.Revoked })
}

// RevocationsOn identifies all that is revoked on one file. It is empty if nothing is.
func (g Game) RevocationsOn(name string) string {
	var revoked []string
	for _, b := range g.Builds {
		if b.Revoked {
			revoked = append(revoked, b.Build)
		}
	}
	for _, id := range g.Revoked {
		if id.Name == name {
			revoked = append(revoked, id.Hash)
		}
	}
	if len(revoked) == 0 {
		return ""
	}
	slices.Sort(revoked)
	return Hash([]byte(strings.Join(revoked, " ")))
}

// Games reads every game's record, by name.
func (s Store) Games(ctx context.Context) (map[string]Game, error) {
	names, err := s.tables.Keys(ctx, GamesTable)
	if err != nil {
		return nil, err
	}
	all := map[string]Game{}
	for _, name := range names {
		if all[name], err = read[Game](ctx, s, GamesTable, name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// WriteGame writes a game's record last, so that it never names a content that is not there.
func (s Store) WriteGame(ctx context.Context, name string, game Game, contents map[string][]byte) error {
	for hash, content := range contents {
		if err := s.Write(ctx, put(ContentsTable, hash, content)); err != nil {
			return err
		}
	}
	return s.Write(ctx, put(GamesTable, name, game))
}

// Content reads a file of a kept package.
func (s Store) Content(ctx context.Context, hash string) ([]byte, error) {
	return read[[]byte](ctx, s, ContentsTable, hash)
}

// ContentSizes has the size of each file that some games' packages need, by hash.
func ContentSizes(all map[string]Game) map[string]int64 {
	sizes := map[string]int64{}
	for _, game := range all {
		for _, kept := range game.Packages {
			for _, file := range kept.Package.Files {
				sizes[file.Hash] = file.Size
			}
		}
	}
	return sizes
}

// EraseUnusedContents erases the files of packages that are no longer kept, or whose push was cut off.
func (s Store) EraseUnusedContents(ctx context.Context) error {
	all, err := s.Games(ctx)
	if err != nil {
		return err
	}
	stored, err := s.tables.Keys(ctx, ContentsTable)
	if err != nil {
		return err
	}
	needed := ContentSizes(all)
	var changes []Change
	for _, hash := range stored {
		if _, ok := needed[hash]; !ok {
			changes = append(changes, erase(ContentsTable, hash))
		}
	}
	return s.Write(ctx, changes...)
}
