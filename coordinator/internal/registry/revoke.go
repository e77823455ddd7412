package registry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// maxRevoked bounds a game's revoked answers, and its revoked builds.
const maxRevoked = 10_000

// IsStartOf wants enough of a hash that a slip cannot match one by chance.
func IsStartOf(start, hash string) bool {
	const minDigits = 6
	return len(start) >= minDigits && strings.HasPrefix(hash, strings.ToLower(start))
}

// RevokeBuild revokes a solver build, or with undo lets it back in. The name is as in api.Revocation.Build.
func (r *Registry) RevokeBuild(ctx context.Context, name string, undo bool) (api.Revoked, error) {
	found, err := r.State().findBuild(name)
	if err != nil {
		return api.Revoked{}, err
	}
	return found, r.editGame(ctx, found.Game, func(game *records.Game) error {
		if !undo && len(game.Builds) >= maxRevoked+keptBuilds {
			return fmt.Errorf("%w: a game has at most %d revoked builds; undo some", api.ErrRevocation, maxRevoked)
		}
		game.Decide(found.Build)
		for i := range game.Builds {
			if game.Builds[i].Build == found.Build {
				game.Builds[i].Revoked = !undo
			}
		}
		return nil
	})
}

func (s *State) findBuild(name string) (found api.Revoked, _ error) {
	wantedGame, wanted, qualified := strings.Cut(name, "/")
	if !qualified {
		wanted = name
	}
	var matches []string
	for _, game := range slices.Sorted(maps.Keys(s.Records)) {
		if qualified && game != wantedGame {
			continue
		}
		hasLatest := false
		for _, b := range slices.Backward(s.Records[game].Builds) {
			isLatest := b.Solver == wanted && !hasLatest
			hasLatest = hasLatest || isLatest
			id := game + "/" + b.Build
			if (isLatest || IsStartOf(wanted, b.Build)) && !slices.Contains(matches, id) {
				matches = append(matches, id)
				found = api.Revoked{Game: game, Solver: b.Solver, Build: b.Build}
			}
		}
	}
	switch len(matches) {
	case 0:
		return found, fmt.Errorf("%w: there is no solver or build %.80q; game list shows them", api.ErrRevocation, name)
	case 1:
		return found, nil
	}
	return found, fmt.Errorf("%w: %.80q could be %s; say which", api.ErrRevocation, name, strings.Join(matches, " or "))
}

// RevokeAnswer revokes one answer.
func (r *Registry) RevokeAnswer(ctx context.Context, gameName string, id records.AnswerID) error {
	return r.editGame(ctx, gameName, func(game *records.Game) error {
		switch {
		case slices.Contains(game.Revoked, id):
		case len(game.Revoked) >= maxRevoked:
			return fmt.Errorf("%w: a game has at most %d revoked answers; undo some, and fix its judge", api.ErrRevocation, maxRevoked)
		default:
			game.Revoked = append(game.Revoked, id)
		}
		game.Decide(id.Key())
		return nil
	})
}

// UndoAnswers lets a file's revoked answers back in, and returns their hashes. An
// empty part or start of a hash matches all.
func (r *Registry) UndoAnswers(ctx context.Context, key records.FileKey, part, start string) (hashes []string, err error) {
	err = r.editGame(ctx, key.Game, func(game *records.Game) error {
		game.Revoked = slices.DeleteFunc(game.Revoked, func(id records.AnswerID) bool {
			meant := id.Name == key.Name && (part == "" || id.Part == part) && (start == "" || IsStartOf(start, id.Hash))
			if meant {
				hashes = append(hashes, id.Hash)
				game.Decide(id.Key())
			}
			return meant
		})
		if len(hashes) == 0 {
			return fmt.Errorf("%w: no such answer to %s is revoked", api.ErrRevocation, key.Name)
		}
		return nil
	})
	return hashes, err
}

// editGame lets edit change a copy of a game's builds and revocations, and stores the result.
func (r *Registry) editGame(ctx context.Context, name string, edit func(*records.Game) error) error {
	return r.update(func(next *State) error {
		game := next.Records[name]
		game.Builds = slices.Clone(game.Builds)
		game.Revoked = slices.Clone(game.Revoked)
		if err := edit(&game); err != nil {
			return err
		}
		next.setGame(name, game, nil)
		return r.store.WriteGame(ctx, name, game, nil)
	})
}
