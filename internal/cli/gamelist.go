package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type gameListCommand struct {
	out   *output
	farms *connector
}

func newGameListCommand(p parts) *cobra.Command {
	c := &gameListCommand{out: p.out, farms: p.farms}
	command := &cobra.Command{
		Use:   "list",
		Short: "Show a farm's games, rules versions and solver builds",
		Long: `List prints a farm's games, each with the version of its rules. A game is
compiled in, or was sent with "game push". A second table has the builds
(versions) of the solvers, with the latest first. "revoke --build" takes a build
from this table.`,
		Example: `  evofarm game list --json`,
		Args:    noArguments,
		RunE:    c.farms.withFarm(c.listGames),
	}
	c.farms.addFlags(command, allowCommands)
	return command
}

type gamesReport struct {
	Farm  string           `json:"farm"`
	Games []api.GameStatus `json:"games"`
}

func (c *gameListCommand) listGames(ctx context.Context, f reachedFarm, _ []string) error {
	all, err := f.Games(ctx)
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
			notes = append(notes, fmt.Sprintf("%s has %s", game.Name, plural.Of(game.RevokedAnswers, "revoked answer")))
		}
	}
	return report(c.out, gamesReport{f.ID(), all}, paragraphs(tabulate(gameColumns, rows), tabulate(buildColumns, builds), notes))
}

var (
	gameColumns = []column{{"GAME", left}, {"KIND", left}, {"RULES", right}, {"DIRECTION", left},
		{"PROBLEMS", left}, {"ANSWERS", left}, {"PACKAGE", left}, {"PUSHED", left}}
	buildColumns = []column{{"GAME", left}, {"SOLVER", left}, {"BUILD", left}, {"PUSHED", left}, {"STATE", left}}
)

func buildState(build api.BuildStatus) string {
	switch {
	case build.Revoked:
		return "revoked"
	case build.Current:
		return "current"
	}
	return "replaced"
}
