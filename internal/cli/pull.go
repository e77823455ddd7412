package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type pullCommand struct {
	out   *output
	games *knownGames
	farms *connector
}

func newPullCommand(p parts) *cobra.Command {
	c := &pullCommand{out: p.out, games: p.games, farms: p.farms}
	var changedOnly bool
	var tag string
	command := &cobra.Command{
		Use:   "pull [NAME...]",
		Short: "Write a farm's best answers to a folder",
		Long: `Pull writes the best answer to each problem into --out. It also lists the
problems that have no answer yet. If you give names, it writes only those
problems. Use the names that status shows, or GAME/NAME.

Pull never replaces a file with a worse answer, unless the problem or its rules
have changed, or the answer was revoked. If your file beats the farm's answer,
in any part, pull gives it to the farm.

Pull puts a copy in .evofarm-replaced before it replaces or removes a file that:
  - someone edited
  - was revoked
  - was written before the problem or its rules changed

If two games have answers with the same name, each game gets its own folder.`,
		Example: `  evofarm pull
  evofarm pull cistern quarry --out routes
  evofarm pull --changed --json`,
		RunE: c.farms.withFarm(func(ctx context.Context, f reachedFarm, names []string) error {
			return c.pull(ctx, f, names, changedOnly, tag)
		}),
	}
	command.Flags().BoolVar(&changedOnly, "changed", false, "list only the answers that changed since the last pull or solve")
	command.Flags().StringVar(&tag, "tag", "", "label the answers with this `TEXT`, in a game that has tags")
	c.farms.addFlags(command, "out", allowCommands)
	return command
}

type pullReport struct {
	Farm     string         `json:"farm"`
	Answers  []pulledAnswer `json:"answers"`
	Unsolved []string       `json:"unsolved"`
	// Removed has the unsolved problems whose files were moved aside.
	Removed []string `json:"removed,omitempty"`
}

type pulledAnswer struct {
	Name     string        `json:"name"`
	Game     string        `json:"game"`
	Score    *json.Number  `json:"score"`
	Revision string        `json:"revision"`
	File     string        `json:"file"`
	Action   export.Action `json:"action"`
}

func (c *pullCommand) pull(ctx context.Context, f reachedFarm, names []string, changedOnly bool, tag string) error {
	status, err := f.Status(ctx)
	if err != nil {
		return err
	}
	if len(names) > 0 {
		status.Problems = standings(status.Problems).pick(c.out, names)
		if len(status.Problems) == 0 {
			return usagef("nothing was pulled; the arguments name problems, and --out names the folder")
		}
	}
	if err := c.games.askFarm(ctx, f); err != nil {
		return err
	}
	folder, err := export.Open(f.config.Out, c.games.All, "--out")
	if err != nil {
		return err
	}
	results, err := folder.Pull(ctx, taggingFarm{f, c.games.All, tag}, status.Problems, c.out.log)
	warnOfGaps(c.out, results)

	result := pullReport{Farm: f.ID(), Answers: []pulledAnswer{}, Unsolved: []string{}}
	var rows [][]string
	for _, pulled := range results {
		problem := pulled.Problem
		listed := !changedOnly || pulled.Action.Changed()
		switch {
		case pulled.Err != nil:
			c.out.fail(pulled.Err)
		case pulled.Action == export.Removed:
			result.Removed = append(result.Removed, problem.Name)
			fallthrough
		case pulled.Action == export.Unsolved:
			result.Unsolved = append(result.Unsolved, problem.Name)
		case listed:
			result.Answers = append(result.Answers, pulledAnswer{problem.Name, problem.Game, problem.Score, problem.Revision, pulled.Path, pulled.Action})
		}
		if listed {
			rows = append(rows, []string{problem.Name, scoreText(problem.Score), string(pulled.Action), pulled.Path})
		}
	}
	if changedOnly && len(result.Unsolved) > 0 {
		c.out.console.print("unsolved: " + strings.Join(result.Unsolved, ", "))
	}
	if len(rows) == 0 && err == nil {
		c.out.console.print("nothing new to write")
	}
	columns := []column{{"PROBLEM", left}, {"SCORE", right}, {"ACTION", left}, {"FILE", left}}
	return errors.Join(err, report(c.out, result, tabulate(columns, rows)))
}

// warnOfGaps points out the files that have parts missing, and those that the farm lacks.
func warnOfGaps(out *output, results []export.Result) {
	for _, pulled := range results {
		if pulled.OfferErr != nil {
			out.log.Warn(pulled.OfferErr.Error())
		}
		if missing := pulled.Problem.UnsolvedParts; pulled.Path != "" && pulled.Action != export.Kept && len(missing) > 0 {
			out.log.Warn(pulled.Path + " has no answer yet for " + plural.Of(len(missing), "part") + ": " + strings.Join(missing, ", "))
		}
	}
}
