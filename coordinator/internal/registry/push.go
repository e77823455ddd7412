package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
)

const (
	maxGames = 64
	// keptPackages lets running jobs find theirs, and makes going back cheap.
	keptPackages = 4
	// keptBuilds bounds those that are not revoked.
	keptBuilds = 256
)

// A PendingPush is a package that has passed its checks, and is not in force yet.
// No other push, revocation or restore may come between Prepare and Install.
type PendingPush struct {
	Name string
	// Change is api.New, Unchanged, Updated, or Revised for other rules.
	Change api.Change
	// Rules is nil if the package has only solvers.
	Rules games.Game
	// Status is the game's, as it will be.
	Status   api.GameStatus
	Warnings []string

	record   records.Game
	contents map[string][]byte
}

// Prepare checks a push, and opens its rules. Packages with the rules versions in
// stillNeeded stay, however old. Its errors are problemfile.ErrUnusable, unless ctx ends.
func (r *Registry) Prepare(ctx context.Context, push api.Push, stillNeeded []int) (*PendingPush, error) {
	pending, err := r.prepare(ctx, push, stillNeeded)
	if err != nil && ctx.Err() == nil {
		err = problemfile.Unusable("the package is refused", err)
	}
	return pending, err
}

func (r *Registry) prepare(ctx context.Context, push api.Push, stillNeeded []int) (_ *PendingPush, err error) {
	state := r.State()
	p := push.Package
	if err := r.admit(state, p); err != nil {
		return nil, err
	}
	pending := &PendingPush{Name: p.Manifest.Name}
	if pending.contents, err = state.newContents(p, push.Contents); err != nil {
		return nil, err
	}
	next := records.Package{Package: p, Pushed: time.Now()}
	var defined []games.Info
	if p.Manifest.HasRules() {
		if pending.Rules, err = r.openRules(ctx, p, r.contentsWith(pending.contents)); err != nil {
			return nil, err
		}
		next.Info = pending.Rules.Info()
		defined = append(defined, next.Info)
	}
	config, ignored := state.base.WithGames(defined, p.Manifest.ConfigSolvers()...)
	if config == nil {
		return nil, ignored
	}
	for _, fault := range lines(ignored) {
		pending.Warnings = append(pending.Warnings, "a setting is ignored: "+fault)
	}
	if p.Manifest.Render != nil && !r.mayRunCommands(p) {
		pending.Warnings = append(pending.Warnings, "its render command will not run, so it has no pictures"+cmp.Or(r.composeAdvice, "; start the farm with --allow-commands"))
	}
	if len(p.Manifest.Solvers) > 0 && r.composeAdvice != "" {
		pending.Warnings = append(pending.Warnings, "the workers of Docker Compose may not run its solvers"+r.composeAdvice)
	}
	before := state.InForce(pending.Name)
	pending.Change = changeBetween(before, next)
	if pending.Change == api.Unchanged {
		next.Pushed = before.Pushed
	}
	pending.record = withPackage(state.Records[pending.Name], next, stillNeeded)
	for _, solver := range p.Manifest.Solvers {
		if build := p.Build(solver); pending.record.BuildIsRevoked(build) {
			pending.Warnings = append(pending.Warnings,
				fmt.Sprintf("the build %s of %s is revoked, so it gets no jobs; change it, or use revoke --undo", build, solver.Name))
		}
	}
	after := *state
	after.setGame(pending.Name, pending.record, pending.Rules)
	game, err := after.Games.Game(pending.Name)
	if err != nil {
		return nil, err
	}
	pending.Status = after.gameStatus(game)
	return pending, nil
}

func changeBetween(before, after records.Package) api.Change {
	switch {
	case before.Package == nil:
		return api.New
	case before.Package.Hash() == after.Package.Hash():
		return api.Unchanged
	case before.Info.Rules == after.Info.Rules:
		return api.Updated
	}
	return api.Revised
}

func (r *Registry) admit(state *State, p *plugin.Package) error {
	if p == nil {
		return errors.New("it is empty")
	}
	if err := p.Check(); err != nil {
		return err
	}
	m := p.Manifest
	switch {
	case m.HasRules() && state.IsCompiled(m.Name):
		return fmt.Errorf("the rules of %s are compiled in, and cannot be replaced; choose another name, or keep only the solvers", m.Name)
	case !m.HasRules() && state.PushedRules(m.Name) != nil:
		return fmt.Errorf("it has only solvers, and would remove the rules of %s; add the solvers to that game's own %s", m.Name, plugin.ManifestName)
	case !m.HasRules() && !state.IsCompiled(m.Name):
		return fmt.Errorf("it has only solvers, and no game %s is compiled in; correct the name, or give a judge or a module", m.Name)
	case !state.hasRoomFor(m.Name):
		return fmt.Errorf("a farm holds at most %d games; start another", maxGames)
	case m.RulesRunCommands() && !r.mayRunCommands(p):
		return errors.New("its rules run commands" + cmp.Or(r.composeAdvice, "; start the farm with --allow-commands, or with EVOFARM_ALLOW_COMMANDS=true"))
	case len(m.Solvers) > 0 && r.ownPackage != "" && !r.mayRunCommands(p):
		return errors.New("its solvers would run in this farm's own process; start the farm with --allow-commands")
	}
	for _, solver := range m.Solvers {
		if solver.Name == api.ImportStrategy || solver.Name == api.PlayStrategy || solver.Name == search.Auto {
			return fmt.Errorf("the solver %s has the name of a strategy; rename it", solver.Name)
		}
	}
	return nil
}

func (s *State) hasRoomFor(game string) bool {
	_, has := s.Records[game]
	return has || len(s.Records) < maxGames
}

// withPackage returns a game's record with another package in force. Beyond the
// latest packages, it keeps one for each of some rules versions.
func withPackage(game records.Game, next records.Package, stillNeeded []int) records.Game {
	hash := next.Package.Hash()
	game.Packages = slices.DeleteFunc(slices.Clone(game.Packages), func(kept records.Package) bool { return kept.Package.Hash() == hash })
	game.Packages = append(game.Packages, next)
	for i := len(game.Packages) - keptPackages - 1; i >= 0; i-- {
		rules := game.Packages[i].Info.Rules
		hasLater := slices.ContainsFunc(game.Packages[i+1:], func(later records.Package) bool { return later.Info.Rules == rules })
		if hasLater || !slices.Contains(stillNeeded, rules) {
			game.Packages = slices.Delete(game.Packages, i, i+1)
		}
	}
	game.Builds = withBuilds(game, next)
	return game
}

// withBuilds lists a game's builds with those of a new package last.
func withBuilds(game records.Game, next records.Package) []records.Build {
	builds := slices.Clone(game.Builds)
	for _, solver := range next.Package.Manifest.Solvers {
		build := records.Build{Solver: solver.Name, Build: next.Package.Build(solver), Pushed: next.Pushed}
		build.Revoked = game.BuildIsRevoked(build.Build)
		if i := slices.IndexFunc(builds, func(b records.Build) bool { return b.Solver == build.Solver && b.Build == build.Build }); i >= 0 {
			build = builds[i]
			builds = slices.Delete(builds, i, i+1)
		}
		builds = append(builds, build)
	}
	room := keptBuilds
	for i, build := range slices.Backward(builds) {
		switch {
		case build.Revoked:
		case room > 0:
			room--
		default:
			builds = slices.Delete(builds, i, i+1)
		}
	}
	return builds
}

// Install stores a package, and puts it in force with its config keys.
func (r *Registry) Install(ctx context.Context, pending *PendingPush) error {
	if pending.Change != api.Unchanged {
		if err := r.store.WriteGame(ctx, pending.Name, pending.record, pending.contents); err != nil {
			return err
		}
		r.log.Info("a package was pushed", "game", pending.Name, "change", string(pending.Change), "package", pending.Status.Package[:12])
	}
	before := r.State()
	r.installGame(pending.Name, pending.record, pending.Rules)
	r.storeGiven(ctx, before)
	return nil
}

func (r *Registry) installGame(name string, record records.Game, rules games.Game) {
	r.set(func(next *State) {
		next.setGame(name, record, rules)
		next.configure(next.base, next.Amendments)
	})
}
