package cli

import (
	"context"
	"errors"
	"math"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/web"
	"github.com/spf13/cobra"
)

type addCommand struct {
	out      *output
	games    *knownGames
	settings *settings
	files    *fileReader
	farms    *connector
}

func newAddCommand(p parts) *cobra.Command {
	c := &addCommand{out: p.out, games: p.games, settings: p.settings, files: p.files, farms: p.farms}
	command := &cobra.Command{
		Use:   "add PATH...",
		Short: "Add problems to a farm",
		Long: `Add gives a farm the problems in the given files and folders. If there is no
farm yet, add makes one in --data, but does not start it.

If the farm has a different file with the same name, your file replaces it. The
judge then scores the earlier answers again. A problem that was removed gets
jobs again. Problems of different games may have the same name.`,
		Example: `  evofarm add examples/honeycomb
  evofarm add late.map --farm http://` + farm.DefaultListen,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return c.add(command.Context(), paths) },
	}
	c.farms.addFlags(command, allowCommands)
	c.games.addNameFlag(command)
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

func (c *addCommand) add(ctx context.Context, paths []string) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	// Ask an existing farm for its pushed games first. A new farm is created only if some file is usable.
	connection, err := c.farms.reach(ctx, options, farm.Intent{})
	absent := errors.Is(err, farm.ErrNoFarm)
	if err == nil {
		defer c.out.closing(connection.Close)
		err = c.games.askFarm(ctx, connection)
	}
	if err != nil && !absent {
		return err
	}
	if err := c.games.CheckChosen(); err != nil {
		return err
	}
	files, err := c.files.gatherProblems(ctx, options.Config, paths)
	if err != nil {
		return err
	}
	if absent {
		if connection, err = c.farms.reach(ctx, options, farm.Intent{Create: true}); err != nil {
			return err
		}
		defer c.out.closing(connection.Close)
	}

	all, err := addProblems(ctx, c.out, connection, files)
	result := addReport{Farm: connection.ID(), Problems: []addedProblem{}}
	var rows [][]string
	for _, added := range all {
		result.Problems = append(result.Problems, addedProblem{added.Problem, added.Change})
		rows = append(rows, []string{added.Problem.Name, added.Problem.Game, scoreText(added.Problem.Score), string(added.Change)})
	}
	columns := []column{{"PROBLEM", left}, {"GAME", left}, {"SCORE", right}, {"CHANGE", left}}
	return errors.Join(err, report(c.out, result, tabulate(columns, rows)))
}

// addProblems gives files to a farm. It reports those that the farm finds
// unusable, and stops at any other error.
func addProblems(ctx context.Context, out *output, service web.Service, files []input.Problem) ([]api.Added, error) {
	all := []api.Added{}
	for file, outcome := range input.AddAll(ctx, service, files) {
		added, err := outcome.Added, outcome.Err
		if errors.Is(err, problemfile.ErrUnusable) {
			out.fail(file.Wrap(err))
			continue
		}
		if err != nil {
			return all, file.Wrap(err)
		}
		out.warnOf(file.Source, added.Warnings)
		if added.Change == api.Revised {
			out.console.printf("%s has changed; its earlier answers were judged again", file.Label())
		}
		all = append(all, added)
	}
	return all, nil
}
