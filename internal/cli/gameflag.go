package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/web"
	"github.com/spf13/cobra"
)

const gameOrFolderHelp = "the `GAME`: its name, or a folder with a game.yaml (default: recognised from each file)"

// gameFlag is for a command that needs no farm, and so knows all of its games at the start.
func (a *app) gameFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.gameName, "game", "", gameOrFolderHelp)
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		a.knowsAllGames = true
		return a.openOwn(command.Context(), "")
	}
}

// farmGameFlag is for a command that learns the games from its farm.
func (a *app) farmGameFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.gameName, "game", "", "the `GAME`, by its name (default: recognised from each file)")
	command.PreRunE = func(*cobra.Command, []string) error {
		if a.gameName != "" && plugin.CheckName(a.gameName) != nil {
			return usagef("--game: %q is no game's name; send a folder with game push first, and then give its name", a.gameName)
		}
		return nil
	}
}

// namesFolder lets a compiled-in game's name win over a folder's; ./NAME means the folder.
func (a *app) namesFolder() bool {
	if _, err := a.compiled.Game(a.gameName); a.gameName == "" || err == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(a.gameName, plugin.ManifestName))
	return err == nil || plugin.CheckName(a.gameName) != nil
}

// readPackage warns of a module that someone forgot to build.
func (a *app) readPackage(folder string) (*plugin.Package, plugin.Contents, error) {
	p, contents, err := plugin.Read(folder)
	if err != nil {
		return nil, nil, usageError{err}
	}
	if source := p.NewerSource(folder); source != "" {
		a.log.Warn(source + " has changed since " + p.Manifest.Module.File + " was built; if it is part of that, run make")
	}
	return p, contents, nil
}

func (a *app) readPush(ctx context.Context, folder string) (api.Push, error) {
	p, contents, err := a.readPackage(folder)
	if err != nil {
		return api.Push{}, err
	}
	return api.PushOf(ctx, p, contents)
}

// openOwn loads the package that --game names, if it names one. With an empty
// cache, nothing is left on disk.
func (a *app) openOwn(ctx context.Context, cache string) error {
	if !a.namesFolder() {
		return nil
	}
	push, err := a.readPush(ctx, a.gameName)
	if err != nil {
		return err
	}
	own := &farm.Own{Push: push}
	manifest := push.Package.Manifest
	switch _, err := a.compiled.Game(manifest.Name); {
	case manifest.HasRules() && err == nil:
		return usagef("--game: the rules of %s are compiled in, and cannot be replaced; give yours another name", manifest.Name)
	case !manifest.HasRules() && err != nil:
		return usagef("--game: the package has only solvers, and %w", err)
	}
	a.host = &plugin.Host{Folder: cache, AllowCommands: true}
	if manifest.HasRules() {
		installed, err := a.host.Install(ctx, push.Package, func(_ context.Context, hash string) ([]byte, error) { return push.Contents[hash], nil })
		if err != nil {
			return err
		}
		if own.Game, err = installed.Game(ctx); err != nil {
			return usageError{err}
		}
		a.games = a.games.With(own.Game)
		a.hasPatterns[manifest.Name] = true
	}
	for _, solver := range manifest.Solvers {
		a.solvers = append(a.solvers, solver.Name)
	}
	a.own = own
	a.gameName = manifest.Name
	return nil
}

// learnGames adds outlines of the games that only a farm has.
func (a *app) learnGames(ctx context.Context, from web.Library) error {
	all, err := from.Games(ctx)
	for _, game := range all {
		for _, build := range game.Builds {
			if build.Current {
				a.solvers = append(a.solvers, build.Solver)
			}
		}
		if _, lacking := a.compiled.Game(game.Name); lacking != nil || game.Kind != api.CompiledIn {
			a.games = a.games.With(game.Outline())
			a.hasPatterns[game.Name] = len(game.Patterns) > 0
		}
	}
	return err
}

// checkGameName refuses a --game that names none of those known so far.
func (a *app) checkGameName() error {
	if _, err := a.games.Game(a.gameName); a.gameName != "" && err != nil {
		return usagef("--game: %w", err)
	}
	return nil
}
