package cli

import (
	"context"
	"errors"
	"math"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/spf13/cobra"
)

func (a *app) addCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "add PATH...",
		Short: "Give problems to a farm",
		Long: `Add gives a farm the problems in the given files and folders. If there is no
farm, it starts a stopped one in --data.

A file that differs from the farm's problem of that name becomes its new
revision, and the earlier answers are judged again. A removed problem resumes.
Problems of different games may share a name.`,
		Example: `  evofarm add maps
  evofarm add maps/late.map --farm http://` + farm.DefaultListen,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return a.add(command.Context(), paths) },
	}
	a.farmFlags(command, allowCommands)
	a.farmGameFlag(command)
	return command
}

type addReport struct {
	Farm     string         `json:"farm"`
	Problems []addedProblem `json:"problems"`
}

type addedProblem struct {
	api.ProblemStatus
	Change api.Change `json:"change"`
}

func (a *app) add(ctx context.Context, paths []string) error {
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	// Only the farm knows its pushed games, but none is to be started for unusable files.
	connection, err := a.reach(ctx, options, farm.Intent{})
	absent := errors.Is(err, farm.ErrNoFarm)
	if err == nil {
		defer a.closing(connection.Close)
		err = a.learnGames(ctx, connection)
	}
	if err != nil && !absent {
		return err
	}
	if err := a.checkGameName(); err != nil {
		return err
	}
	files, err := a.gatherProblems(ctx, options.Config, paths)
	if err != nil {
		return err
	}
	if absent {
		if connection, err = a.reach(ctx, options, farm.Intent{Create: true}); err != nil {
			return err
		}
		defer a.closing(connection.Close)
	}

	all, err := a.addProblems(ctx, connection, files)
	result := addReport{Farm: connection.ID(), Problems: []addedProblem{}}
	var rows [][]string
	for _, added := range all {
		result.Problems = append(result.Problems, addedProblem{added.Problem, added.Change})
		rows = append(rows, []string{added.Problem.Name, added.Problem.Game, scoreText(added.Problem.Score), string(added.Change)})
	}
	columns := []column{{"PROBLEM", left}, {"GAME", left}, {"SCORE", right}, {"CHANGE", left}}
	return errors.Join(err, report(a, result, tabulate(columns, rows)))
}
