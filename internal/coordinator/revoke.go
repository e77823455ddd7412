package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrRevocation means that a revocation names no one answer or build.
var ErrRevocation = errors.New("nothing was changed")

// mostRevoked bounds a game's revoked answers, and its revoked builds.
const mostRevoked = 10_000

// A Revocation names one answer, or one solver build.
type Revocation struct {
	// Name is a problem's. Answer is the start of a hash, or empty for the best of Part.
	Name   string `json:"name,omitempty"`
	Part   string `json:"part,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Build is the start of a build's ID, or a solver's name for its latest
	// build. GAME/ may come first.
	Build string `json:"build,omitempty"`
	// Undo lifts the revocation. With no Answer, it lifts all of the problem's.
	Undo bool `json:"undo,omitempty"`
}

// Revoked is the result of a Revocation.
type Revoked struct {
	Game string `json:"game"`
	// Either Answers has hashes, or Solver and Build are set.
	Answers []string `json:"answers,omitempty"`
	Solver  string   `json:"solver,omitempty"`
	Build   string   `json:"build,omitempty"`
	// Problems are those whose kept answers it changed.
	Problems []Rescored `json:"problems"`
}

// Revoke withdraws answers from every revision, and refuses them from then on.
func (c *Coordinator) Revoke(ctx context.Context, r Revocation) (result Revoked, err error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer c.adding.Release(1)
	var record gameRecord
	files := c.sortedFiles()
	switch {
	case r.Build != "" && r.Name+r.Part+r.Answer == "":
		result, record, err = c.library.Load().revokeBuild(r)
	case r.Build == "" && r.Name != "":
		err = c.withFile(ctx, r.Name, func(f *problemFile) (err error) {
			files = []*problemFile{f}
			result, record, err = c.revokeAnswer(ctx, f, r)
			return err
		})
	default:
		err = fmt.Errorf("%w: name either a problem or a build", ErrRevocation)
	}
	if err == nil {
		err = c.storeGame(ctx, result.Game, record, nil)
	}
	if err != nil {
		return Revoked{}, err
	}
	c.log.Info("a revocation was stored", "game", result.Game, "build", result.Build, "problem", r.Name, "undo", r.Undo)
	c.install(result.Game, record, nil)
	// Every ledger follows the record when it is next read, so a crash leaves nothing half done.
	result.Problems, err = c.followRevocations(context.WithoutCancel(ctx), result.Game, files)
	return result, err
}

func (l *library) revokeBuild(r Revocation) (found Revoked, _ gameRecord, _ error) {
	wantedGame, wanted, qualified := strings.Cut(r.Build, "/")
	if !qualified {
		wanted = r.Build
	}
	var matches []string
	for _, game := range slices.Sorted(maps.Keys(l.records)) {
		named := false
		for _, b := range slices.Backward(l.records[game].Builds) {
			byName := b.Solver == wanted && !named
			named = named || byName
			id := game + "/" + b.Build
			if (byName || isStartOf(wanted, b.Build)) && (!qualified || game == wantedGame) && !slices.Contains(matches, id) {
				matches = append(matches, id)
				found = Revoked{Game: game, Solver: b.Solver, Build: b.Build}
			}
		}
	}
	switch {
	case len(matches) == 0:
		return found, gameRecord{}, fmt.Errorf("%w: there is no solver or build %.80q; game list shows them", ErrRevocation, r.Build)
	case len(matches) > 1:
		return found, gameRecord{}, fmt.Errorf("%w: %.80q could be %s; say which", ErrRevocation, r.Build, strings.Join(matches, " or "))
	}
	record := l.records[found.Game]
	if !r.Undo && len(record.Builds) >= mostRevoked+keptBuilds {
		return found, record, fmt.Errorf("%w: a game has at most %d revoked builds; undo some", ErrRevocation, mostRevoked)
	}
	record.Builds = slices.Clone(record.Builds)
	for i := range record.Builds {
		if record.Builds[i].Build == found.Build {
			record.Builds[i].Revoked = !r.Undo
		}
	}
	return found, record, nil
}

// isStartOf wants enough of a hash that a slip cannot match one by chance.
func isStartOf(start, hash string) bool {
	const fewestDigits = 6
	return len(start) >= fewestDigits && strings.HasPrefix(hash, strings.ToLower(start))
}

// revokeAnswer works out a game's next record. The caller has the file's turn.
func (c *Coordinator) revokeAnswer(ctx context.Context, f *problemFile, r Revocation) (Revoked, gameRecord, error) {
	result := Revoked{Game: f.key.game}
	record := c.library.Load().records[f.key.game]
	record.Revoked = slices.Clone(record.Revoked)
	if r.Undo {
		record.Revoked = slices.DeleteFunc(record.Revoked, func(id answerID) bool {
			meant := id.Name == f.key.name && (r.Part == "" || id.Part == r.Part) && (r.Answer == "" || isStartOf(r.Answer, id.Hash))
			if meant {
				result.Answers = append(result.Answers, id.Hash)
			}
			return meant
		})
		if len(result.Answers) == 0 {
			return result, record, fmt.Errorf("%w: no such answer to %s is revoked", ErrRevocation, f.key.name)
		}
		return result, record, nil
	}
	id, err := c.findAnswer(ctx, f, r)
	result.Answers = []string{id.Hash}
	switch {
	case err != nil || slices.Contains(record.Revoked, id):
	case len(record.Revoked) >= mostRevoked:
		err = fmt.Errorf("%w: a game has at most %d revoked answers; undo some, and mend its judge", ErrRevocation, mostRevoked)
	default:
		record.Revoked = append(record.Revoked, id)
	}
	return result, record, err
}

func (c *Coordinator) findAnswer(ctx context.Context, f *problemFile, r Revocation) (answerID, error) {
	candidates := f.problems
	if r.Part != "" {
		p, err := f.partOrFirst(r.Part)
		if err != nil {
			return answerID{}, err
		}
		candidates = []*problem{p}
	}
	if r.Answer == "" && len(candidates) > 1 {
		return answerID{}, fmt.Errorf("%w: %s has %d parts; choose one with --part, such as %s", ErrRevocation, f.key.name, len(candidates), candidates[0].ref.Part)
	}
	if r.Answer == "" {
		best, err := c.entryOf(ctx, candidates[0], "")
		return answerID{f.key.name, candidates[0].ref.Part, best.Hash}, err
	}
	var matches []answerID
	for _, p := range candidates {
		kept, err := c.readLedger(ctx, p.ref)
		if err != nil {
			return answerID{}, err
		}
		for _, e := range distinct(kept.entries()) {
			if isStartOf(r.Answer, e.Hash) {
				matches = append(matches, answerID{f.key.name, p.ref.Part, e.Hash})
			}
		}
	}
	switch len(matches) {
	case 0:
		return answerID{}, fmt.Errorf("%w: %s keeps no answer %.80q; give at least 6 digits of its SHA-256", ErrRevocation, f.key.name, r.Answer)
	case 1:
		return matches[0], nil
	}
	return answerID{}, fmt.Errorf("%w: %.80q matches %d answers to %s; give more digits, or --part", ErrRevocation, r.Answer, len(matches), f.key.name)
}
