package coordinator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A solverBuild is a solver of the package in force.
type solverBuild struct {
	plugin.Solver
	pushed *plugin.Package
	build  string
	// version also covers the assets and the threads, which may change its answers too.
	version string
	// These tell which placeholders it has.
	seeded, starts, timed, parted bool
}

const autoStrategy = "auto"

// solversOf lists the solvers that may have jobs under a strategy setting.
func (c *Coordinator) solversOf(game, setting string) []solverBuild {
	pushed := c.pushed(game)
	if pushed == nil {
		return nil
	}
	var builds []solverBuild
	for _, s := range pushed.Manifest.Solvers {
		if build := pushed.Build(s); (setting == autoStrategy || setting == s.Name) && !c.revoked(game, build) {
			builds = append(builds, solverBuild{
				Solver: s, pushed: pushed, build: build, version: fmt.Sprint(build, " ", pushed.Rules(), " ", s.Threads),
				seeded: s.Uses(plugin.Seed), starts: s.Uses(plugin.Start), timed: solver.Timed(s), parted: s.Uses(plugin.Part),
			})
		}
	}
	return builds
}

// checkStrategy refuses a setting that names neither a strategy nor a solver in force.
func (c *Coordinator) checkStrategy(setting string) error {
	names := search.Names()
	for _, game := range c.games().Infos() {
		if pushed := c.pushed(game.Name); pushed != nil {
			for _, s := range pushed.Manifest.Solvers {
				names = append(names, s.Name)
			}
		}
	}
	if slices.Contains(names, setting) {
		return nil
	}
	return fmt.Errorf("strategy: %q is not one of %s; correct it, or push its solver", setting, strings.Join(names, ", "))
}

func (s solverBuild) made(origin population.Origin) bool {
	return s.Name == origin.Strategy && s.build == origin.Build
}

// getsWholeFile reports whether a solver reads the file as the user gave it, and not a piece that a split command made.
func (s solverBuild) getsWholeFile() bool { return s.pushed.Manifest.Split == nil }
