package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/internal/newgame"
)

type versionCommand struct {
	out   *output
	games *knownGames
}

func newVersionCommand(p parts) *cobra.Command {
	c := &versionCommand{out: p.out, games: p.games}
	command := &cobra.Command{
		Use:   "version",
		Short: "Print the program's version and its games",
		Long: `Version prints the version of this program, and the version of each game's
rules. A worker takes a game's jobs only if it has the same rules as the
coordinator.`,
		Example: `  evofarm version`,
		Args:    noArguments,
		RunE:    func(*cobra.Command, []string) error { return c.version() },
	}
	c.out.jsonFlag(command)
	return command
}

type versionReport struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	// Games gives the version of each game's rules.
	Games map[string]int `json:"games"`
}

func (c *versionCommand) version() error {
	result := versionReport{Version: programVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Games: map[string]int{}}
	lines := []string{fmt.Sprintf("evofarm %s (%s, %s)", result.Version, result.Go, result.Platform)}
	for _, game := range c.games.All.Infos() {
		result.Games[game.Name] = game.Rules
		lines = append(lines, fmt.Sprintf("game %s, rules %d", game.Name, game.Rules))
	}
	return report(c.out, result, lines)
}

// releaseVersion is set by cmd/release, through the linker.
var releaseVersion string

// programVersion is evofarm's own, also when it is a dependency of someone's game.
func programVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == newgame.Module && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
