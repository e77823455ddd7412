package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/spf13/cobra"
)

type contestCommand struct {
	process    Process
	out        *output
	games      *knownGames
	settings   *settings
	mustFinish *atomic.Bool
}

func newContestCommand(p parts) *cobra.Command {
	c := &contestCommand{process: p.process, out: p.out, games: p.games, settings: p.settings, mustFinish: p.mustFinish}
	return &cobra.Command{
		Use:   "contest GAME [ARG...]",
		Short: "Run as an entry to a built-in game's original contest",
		Long: `Contest behaves like a program that was sent to the game's original contest. It
has that contest's flags, input, signals and output. It leaves no files.
"evofarm contest GAME --help" shows the flags of one game. To change the search,
set EVOFARM_CONFIG or other EVOFARM_ variables.

Games with a contest: ` + c.contestants() + ".",
		Example: `  evofarm contest lifter --time 10s < examples/lifter/quarry.map
  evofarm contest honeycomb -f examples/honeycomb/skep.json -t 30 -m 256 -p 'ei!'`,
		Args:                  needs(1, math.MaxInt, "the name of a game: "+c.contestants()),
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "-h" || args[0] == "--help" {
				return command.Help()
			}
			return c.contest(command.Context(), args[0], args[1:])
		},
	}
}

func (c *contestCommand) contestants() string {
	var names []string
	for _, game := range c.games.All {
		if _, ok := game.(games.Contestant); ok {
			names = append(names, game.Info().Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (c *contestCommand) contest(ctx context.Context, name string, args []string) error {
	game, err := c.games.All.Game(name)
	if err != nil {
		return usageError{err}
	}
	contestant, ok := game.(games.Contestant)
	if !ok {
		return usagef("the game %s has no contest; those that have one are: %s", name, c.contestants())
	}
	solving := false
	began := time.Now()
	err = contestant.Enter(ctx, games.Entry{
		Args: args, Stdin: c.process.Stdin, Stdout: c.process.Stdout, Stderr: c.process.Stderr,
		Solve: func(ctx context.Context, task games.Task) ([][]byte, error) {
			solving = true
			var searchEnd time.Time
			if task.Limit > 0 {
				var cancel context.CancelFunc
				ctx, cancel, searchEnd = withinTime(ctx, began, task.Limit)
				defer cancel()
			}
			return c.solveTask(ctx, name, task, searchEnd)
		},
	})
	switch {
	case err == nil || interrupted(ctx, err):
		return nil
	case !solving:
		// Before it calls Solve, an entry only reads its arguments and input.
		return usageError{err}
	}
	return err
}

// solveTask returns the bests so far along with any error. An interrupt is not an error.
// searchEnd, unless zero, replaces the task's Time.
func (c *contestCommand) solveTask(ctx context.Context, game string, task games.Task, searchEnd time.Time) ([][]byte, error) {
	answers := make([][]byte, len(task.Files))
	c.settings.flags = withinMemory(task)
	for name, values := range task.Options {
		list, err := json.Marshal(append([]string{}, values...))
		if err != nil {
			return answers, err
		}
		c.settings.flags = append(c.settings.flags, configs.Setting{Key: fmt.Sprintf("games.%s.options.%s", game, name), Value: string(list), Flag: "contest " + game})
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return answers, err
	}

	c.mustFinish.Store(true)
	options, remove, err := options.Temporary("contest")
	if err != nil {
		return answers, err
	}
	defer c.out.closing(remove)
	if err := c.searchTask(ctx, options, game, task, searchEnd, answers); !interrupted(ctx, err) {
		return answers, err
	}
	return answers, nil
}

// searchTask fills in the answers, by the order of the task's files.
func (c *contestCommand) searchTask(ctx context.Context, options farm.Options, game string, task games.Task, searchEnd time.Time, answers [][]byte) error {
	f, err := farm.Open(ctx, options)
	if err != nil {
		return err
	}
	defer c.out.closing(f.Close)
	var problems []api.ProblemStatus
	for _, file := range task.Files {
		added, err := f.Add(ctx, api.Upload{File: file, Game: game})
		if err != nil {
			return err
		}
		if added.Change == api.Revised {
			return usagef("two different files have the problem name %s; rename one of them", added.Problem.Name)
		}
		c.out.warnOf(input.Source{Path: file.Name}, added.Warnings)
		problems = append(problems, added.Problem)
	}

	if !searchEnd.IsZero() {
		task.Time = max(time.Millisecond, time.Until(searchEnd))
	}
	config := options.Config
	errs := []error{f.Solve(ctx, problems, farm.Budget{Time: task.Time, Threads: cmp.Or(task.Threads, config.Threads), Seed: config.Seed})}
	for i, problem := range problems {
		submission, err := f.Submission(context.WithoutCancel(ctx), problem.FullName())
		answers[i] = submission.Data
		if !errors.Is(err, api.ErrUnsolved) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
