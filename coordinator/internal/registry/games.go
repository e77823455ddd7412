package registry

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/stub"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// openGames opens the rules of every pushed game that may run here.
func (r *Registry) openGames(ctx context.Context, state *State) error {
	stored, err := r.store.Games(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		state.setGame(name, stored[name], nil)
		if state.PushedRules(name) != nil {
			rules, err := r.openOrStub(ctx, state.InForce(name), nil)
			if err != nil {
				return fmt.Errorf("resuming the game %s: %w", name, err)
			}
			state.Games = state.Games.With(rules)
		} else if state.Package(name) == nil && state.IsCompiled(name) && len(stored[name].Packages) > 0 {
			r.log.Warn("a pushed game is compiled in too, and its package is not used", "game", name)
		}
	}
	return nil
}

// openOrStub fails only if the store does, or ctx ends.
func (r *Registry) openOrStub(ctx context.Context, kept records.Package, unstored map[string][]byte) (games.Game, error) {
	var storeErr error
	game, err := r.openRules(ctx, kept.Package, func(ctx context.Context, hash string) ([]byte, error) {
		content, err := r.contentsWith(unstored)(ctx, hash)
		if !errors.Is(err, records.ErrNotFound) {
			storeErr = err
		}
		return content, err
	})
	if err == nil || storeErr != nil || ctx.Err() != nil {
		return game, err
	}
	return stub.Game{Description: kept.Info, Manifest: kept.Package.Manifest, Cause: err}, nil
}

func (r *Registry) openRules(ctx context.Context, p *plugin.Package, contents plugin.Contents) (games.Game, error) {
	if p.Manifest.RulesRunCommands() && !r.mayRunCommands(p) {
		return nil, fmt.Errorf("the game %s: %w%s", p.Manifest.Name, plugin.ErrCommandsRefused, r.composeAdvice)
	}
	installed, err := r.host.Install(ctx, p, contents)
	if err != nil {
		return nil, err
	}
	game, err := installed.Game(ctx)
	if err != nil {
		return nil, err
	}
	if !r.mayRunCommands(p) {
		game = plugin.WithoutRenderCommand(game)
	}
	_, err = problemfile.New(game)
	return game, err
}

func (r *Registry) mayRunCommands(p *plugin.Package) bool {
	return r.host.AllowCommands && (r.ownPackage == "" || r.ownPackage == p.Hash())
}

// contentsWith reads a package's files from among some that are not stored yet, or else from the store.
func (r *Registry) contentsWith(unstored map[string][]byte) plugin.Contents {
	return func(ctx context.Context, hash string) ([]byte, error) {
		if content, ok := unstored[hash]; ok {
			return content, nil
		}
		return r.store.Content(ctx, hash)
	}
}

// Lacks picks out the contents that a push would have to bring.
func (s *State) Lacks(hashes []string) []string {
	kept := records.ContentSizes(s.Records)
	return slices.DeleteFunc(append([]string{}, hashes...), func(hash string) bool {
		_, has := kept[hash]
		return has
	})
}

// newContents checks the contents that came with a package, and returns those that the farm lacks.
func (s *State) newContents(p *plugin.Package, given map[string][]byte) (map[string][]byte, error) {
	kept := records.ContentSizes(s.Records)
	lacking := map[string][]byte{}
	for _, file := range p.Files {
		if size, has := kept[file.Hash]; has && size == file.Size {
			continue
		}
		content, came := given[file.Hash]
		if !came || int64(len(content)) != file.Size || records.Hash(content) != file.Hash {
			return nil, fmt.Errorf("%s did not arrive whole; send the package again", file.Path)
		}
		lacking[file.Hash] = content
	}
	return lacking, nil
}

// GameStatuses lists the compiled-in games, and then the pushed ones.
func (s *State) GameStatuses() []api.GameStatus {
	all := []api.GameStatus{}
	for _, game := range s.Games {
		all = append(all, s.gameStatus(game))
	}
	return all
}

func (s *State) gameStatus(game games.Game) api.GameStatus {
	info := game.Info()
	kept := s.InForce(info.Name)
	record := s.Records[info.Name]
	status := api.GameStatus{
		Name: info.Name, Kind: api.CompiledIn, Rules: info.Rules, Minimises: info.Direction == games.Minimise, Decimals: info.Decimals,
		AnswerEnding: info.AnswerEnding, Package: s.PackageHash(info.Name), Pushed: kept.Pushed,
		Builds: []api.BuildStatus{}, RevokedAnswers: len(record.Revoked),
	}
	var manifest plugin.Manifest
	if kept.Package != nil {
		manifest = kept.Package.Manifest
	}
	status.Patterns = manifest.Problems
	switch {
	case manifest.RulesRunCommands():
		status.Kind = api.Commands
	case manifest.HasRules():
		status.Kind = api.Module
	}
	if absent, ok := game.(stub.Game); ok {
		status.Fault = absent.Cause.Error()
	}
	for _, b := range slices.Backward(record.Builds) {
		current := slices.ContainsFunc(manifest.Solvers, func(solver plugin.Solver) bool {
			return solver.Name == b.Solver && kept.Package.Build(solver) == b.Build
		})
		status.Builds = append(status.Builds, api.BuildStatus{Solver: b.Solver, Build: b.Build, Pushed: b.Pushed, Current: current, Revoked: b.Revoked})
	}
	return status
}
