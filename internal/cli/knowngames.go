package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/web"
	"github.com/spf13/cobra"
)

// knownGames are the games that a command knows so far: those that are compiled
// in, and then those from --game or from a farm.
type knownGames struct {
	input.Games
	out *output
	// solvers names the solvers from --game or from a farm.
	solvers []string
	// complete means that no further game will be added, so a config key of any other game is an error.
	complete bool
	// own and host are nil unless --game names a folder.
	own  *farm.Own
	host *plugin.Host
}

func (g *knownGames) close() error {
	if g.host == nil {
		return nil
	}
	return g.host.Close()
}

// strategies lists the values that the strategy setting may have.
func (g *knownGames) strategies() []string { return append(search.Names(), g.solvers...) }

// schema has the keys of all the games, and of the solvers from --game.
func (g *knownGames) schema() configs.Schema {
	schema := configs.Schema{Games: g.All.Infos(), Strategies: g.strategies()}
	if g.own != nil {
		schema.Solvers = g.own.Push.Package.Manifest.ConfigSolvers()
	}
	return schema
}

const gameOrFolderHelp = "the `GAME`: its name, or a folder with a game.yaml (default: detected from each file)"

// addFlag is for a command that needs no farm, and so knows all of its games at the start.
func (g *knownGames) addFlag(command *cobra.Command) {
	command.Flags().StringVar(&g.Chosen, "game", "", gameOrFolderHelp)
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		g.complete = true
		return g.openOwn(command.Context(), "")
	}
}

// addNameFlag is for a command that learns the games from its farm.
func (g *knownGames) addNameFlag(command *cobra.Command) {
	command.Flags().StringVar(&g.Chosen, "game", "", "the `GAME`, by its name (default: detected from each file)")
	command.PreRunE = func(*cobra.Command, []string) error {
		if g.Chosen != "" && plugin.CheckName(g.Chosen) != nil {
			return usagef("--game: %q is not the name of a game; send a folder with game push first, and then give its name", g.Chosen)
		}
		return nil
	}
}

// namesFolder reports whether --game names a folder. A compiled-in game's name wins; ./NAME means the folder.
func (g *knownGames) namesFolder() bool {
	if _, err := g.Compiled.Game(g.Chosen); g.Chosen == "" || err == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(g.Chosen, plugin.ManifestName))
	return err == nil || plugin.CheckName(g.Chosen) != nil
}

// readPackage reads a package, and warns if its module is older than its source.
func readPackage(out *output, folder string) (*plugin.Package, plugin.Contents, error) {
	p, contents, err := plugin.Read(folder)
	if err != nil {
		return nil, nil, usageError{err}
	}
	if source := p.NewerSource(folder); source != "" {
		out.log.Warn(source + " has changed since " + p.Manifest.Module.File + " was built; if it is a source of that file, run make")
	}
	return p, contents, nil
}

func readPush(ctx context.Context, out *output, folder string) (api.Push, error) {
	p, contents, err := readPackage(out, folder)
	if err != nil {
		return api.Push{}, err
	}
	return api.PushOf(ctx, p, contents)
}

// openOwn loads the package that --game names, if it names one. With an empty
// cache, nothing is left on disk.
func (g *knownGames) openOwn(ctx context.Context, cache string) error {
	if !g.namesFolder() {
		return nil
	}
	push, err := readPush(ctx, g.out, g.Chosen)
	if err != nil {
		return err
	}
	own := &farm.Own{Push: push}
	manifest := push.Package.Manifest
	switch _, err := g.Compiled.Game(manifest.Name); {
	case manifest.HasRules() && err == nil:
		return usagef("--game: the rules of %s are compiled in, and cannot be replaced; give yours another name", manifest.Name)
	case !manifest.HasRules() && err != nil:
		return usagef("--game: the package has only solvers, and %w", err)
	}
	g.host = &plugin.Host{Folder: cache, AllowCommands: true}
	if manifest.HasRules() {
		installed, err := g.host.Install(ctx, push.Package, func(_ context.Context, hash string) ([]byte, error) { return push.Contents[hash], nil })
		if err != nil {
			return err
		}
		if own.Game, err = installed.Game(ctx); err != nil {
			return usageError{err}
		}
		g.Add(own.Game, true)
	}
	for _, solver := range manifest.Solvers {
		g.solvers = append(g.solvers, solver.Name)
	}
	g.own = own
	g.Chosen = manifest.Name
	return nil
}

// askFarm adds a farm's solvers, and the games that only the farm has.
func (g *knownGames) askFarm(ctx context.Context, from web.GameService) error {
	all, err := from.Games(ctx)
	for _, game := range all {
		for _, build := range game.Builds {
			if build.Current {
				g.solvers = append(g.solvers, build.Solver)
			}
		}
	}
	g.AddFromFarm(all)
	return err
}
