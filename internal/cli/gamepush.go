package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type gamePushCommand struct {
	out      *output
	settings *settings
	farms    *connector
}

func newGamePushCommand(p parts) *cobra.Command {
	c := &gamePushCommand{out: p.out, settings: p.settings, farms: p.farms}
	var dryRun, force, stopRuns bool
	command := &cobra.Command{
		Use:   "push [DIR]",
		Short: "Send a game's rules and solvers to a farm",
		Long: `Push sends the package in DIR to a farm. The default is the current folder. The
workers start to use it with no restart. Only new and changed files are sent. If
there is no farm yet, push makes one in --data, but does not start it.

If the rules have changed, the judge scores all kept answers again. Push prints
how the scores changed. If you push the old rules again, the old best answers
come back. If the new rules cannot load a problem, or their judge fails, nothing
changes.

A solver that is running finishes its run, even if you push a new version of it.
New rules or --stop-runs end such runs, and push lists them.`,
		Example: `  evofarm game push mygame
  evofarm game push --dry-run`,
		Args: needs(0, 1, "one folder that has a game.yaml"),
		RunE: func(command *cobra.Command, args []string) error {
			push, err := readPush(command.Context(), c.out, append(args, ".")[0])
			if err != nil {
				return err
			}
			push.DryRun = dryRun
			push.Force = force
			push.StopRuns = stopRuns
			return c.push(command.Context(), push)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show which scores would change, and change nothing")
	command.Flags().BoolVar(&force, "force", false, "push even if the rules fail: problems that do not load get no jobs, and answers on which the judge fails do not count")
	command.Flags().BoolVar(&stopRuns, "stop-runs", false, "end the runs of the solver versions that are replaced")
	c.farms.addFlags(command)
	return command
}

type pushReport struct {
	Farm string `json:"farm"`
	api.Pushed
	// Sent counts the files that the farm lacked.
	Sent int `json:"sent"`
}

func (c *gamePushCommand) push(ctx context.Context, push api.Push) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	options.Own = &farm.Own{Push: push}
	connection, err := c.farms.reach(ctx, options, farm.Intent{Create: !push.DryRun})
	if err != nil {
		return err
	}
	defer c.out.closing(connection.Close)

	lacks, err := connection.Lacks(ctx, slices.Collect(maps.Keys(push.Contents)))
	if err != nil {
		return err
	}
	maps.DeleteFunc(push.Contents, func(hash string, _ []byte) bool { return !slices.Contains(lacks, hash) })
	pushed, err := connection.Push(ctx, push)
	if err != nil && ctx.Err() != nil && !push.DryRun {
		c.out.console.print("no answer is lost; the farm has either the old package or the new one, so push again")
	}
	if err != nil {
		return err
	}
	lines := append(rescoredTable(pushed.Problems), pushSummary(pushed, len(push.Contents), len(push.Package.Files))...)
	return errors.Join(report(c.out, pushReport{connection.ID(), pushed, len(push.Contents)}, lines), notePush(c.out, pushed))
}

// notePush prints a push's warnings and failures, and returns an error if the push was refused.
func notePush(out *output, pushed api.Pushed) error {
	out.warn(pushed.Warnings...)
	// Broken rules fail in the same way on every problem.
	const maxShown = 3
	failures := slices.DeleteFunc(slices.Clone(pushed.Problems), func(p api.Rescored) bool { return p.Error == "" })
	for _, failure := range failures[:min(len(failures), maxShown)] {
		out.log.Warn(failure.Error)
	}
	if pushed.Change == api.Failed {
		return fmt.Errorf("the rules fail on %s, so nothing was changed; fix them, or use game push --force", plural.Of(len(failures), "problem"))
	}
	return nil
}

func pushSummary(pushed api.Pushed, sent, files int) []string {
	game := pushed.Game
	var what string
	switch pushed.Change {
	case api.Failed:
		return nil
	case api.Revised:
		what = "new rules"
	case api.Updated:
		what = "updated, with the same rules"
	default:
		what = string(pushed.Change)
	}
	lines := []string{fmt.Sprintf("%s: %s (rules version %d); new to the farm: %d of %s", game.Name, what, game.Rules, sent, plural.Of(files, "file"))}
	if pushed.Change == api.Unchanged {
		lines = append(lines, "if you have edited a program that needs building, build it and push again")
	}
	if len(pushed.Problems) > 0 {
		lines = append(lines, rescoredSummary(pushed.Problems))
	}
	for _, build := range slices.Backward(game.Builds) {
		if build.Current {
			lines = append(lines, fmt.Sprintf("solver %s: build %s", build.Solver, build.Build))
		}
	}
	if len(pushed.RunsEnded) > 0 {
		lines = append(lines, "ended "+runsText(pushed.RunsEnded)+"; what they have written is still judged")
	}
	if len(pushed.RunsLeft) > 0 {
		lines = append(lines, "left "+runsText(pushed.RunsLeft)+" to finish; game push --stop-runs ends them")
	}
	if pushed.DryRun {
		lines = append(lines, "this was a dry run, and nothing was changed")
	}
	return lines
}

// runsText counts some runs, and names the first few.
func runsText(runs []api.Run) string {
	const maxNamed = 5
	var names []string
	for _, run := range runs[:min(len(runs), maxNamed)] {
		names = append(names, fmt.Sprintf("%s %.6s on %s", run.Solver, run.Build, problemOf(run)))
	}
	if len(runs) > maxNamed {
		names = append(names, "...")
	}
	return plural.Of(len(runs), "run") + " (" + strings.Join(names, ", ") + ")"
}
