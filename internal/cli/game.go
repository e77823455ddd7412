package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/internal/coordinator"
)

func (a *app) gameCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "game",
		Short: "Check a game or solvers of your own, and give them to a farm",
		Long: `A package is a folder with a game.yaml, which names a game's rules, solvers for
it, or both. "evofarm new" writes one to start from.`,
		Example: `  evofarm game check mygame
  evofarm game push mygame
  evofarm game list`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.gameCheckCommand(), a.pushCommand(), a.listCommand())
	for _, each := range command.Commands() {
		each.Flags().SortFlags = false
	}
	return command
}

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "list",
		Short: "Show a farm's games, rules versions and solver builds",
		Long: `List prints a farm's games, compiled in or pushed, each with the version of its
rules. Below them come the builds of the solvers that have been pushed, the
latest first. A build is what revoke --build takes.`,
		Example: `  evofarm game list --json`,
		Args:    noArguments,
		RunE:    a.withFarm(func(ctx context.Context, c conversation, _ []string) error { return a.listGames(ctx, c) }),
	}
	a.farmFlags(command, allowCommands)
	return command
}

type gamesReport struct {
	Farm  string                   `json:"farm"`
	Games []coordinator.GameStatus `json:"games"`
}

func (a *app) listGames(ctx context.Context, c conversation) error {
	all, err := c.Games(ctx)
	if err != nil {
		return err
	}
	var rows, builds [][]string
	var notes []string
	for _, game := range all {
		direction := "maximise"
		if game.Minimises {
			direction = "minimise"
		}
		rows = append(rows, []string{game.Name, string(game.Kind), strconv.Itoa(game.Rules), direction,
			strings.Join(game.Patterns, " "), game.AnswerEnding, shortHash(game.Package), localTime(game.Pushed)})
		for _, build := range game.Builds {
			builds = append(builds, []string{game.Name, build.Solver, build.Build, localTime(build.Pushed), buildState(build)})
		}
		if game.Fault != "" {
			notes = append(notes, game.Fault)
		}
		if game.RevokedAnswers > 0 {
			notes = append(notes, fmt.Sprintf("%s has %s", game.Name, counted(game.RevokedAnswers, "revoked answer")))
		}
	}
	lines := tabulate([]column{{"GAME", false}, {"KIND", false}, {"RULES", true}, {"DIRECTION", false},
		{"PROBLEMS", false}, {"ANSWERS", false}, {"PACKAGE", false}, {"PUSHED", false}}, rows)
	for _, more := range [][]string{tabulate([]column{{"GAME", false}, {"SOLVER", false}, {"BUILD", false}, {"PUSHED", false}, {"STATE", false}}, builds), notes} {
		if len(more) > 0 {
			lines = append(append(lines, ""), more...)
		}
	}
	return report(a, gamesReport{c.ID(), all}, lines)
}

func buildState(build coordinator.BuildStatus) string {
	switch {
	case build.Revoked:
		return "revoked"
	case build.Current:
		return "current"
	}
	return "replaced"
}

func shortHash(hash string) string { return fmt.Sprintf("%.12s", hash) }

// localTime is empty for the zero time.
func localTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Local().Format(time.DateTime)
}
