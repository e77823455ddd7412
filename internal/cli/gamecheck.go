package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/newgame/gamecheck"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/spf13/cobra"
)

// checkedInFolders is how many of the problems in folders are checked.
const checkedInFolders = 3

type gameCheckCommand struct {
	out      *output
	games    *knownGames
	settings *settings
	files    *fileReader
}

func newGameCheckCommand(p parts) *cobra.Command {
	c := &gameCheckCommand{out: p.out, games: p.games, settings: p.settings, files: p.files}
	check := gamecheck.Checkup{SearchTime: 200 * time.Millisecond, SolverTime: time.Second}
	command := &cobra.Command{
		Use:   "check [DIR] [PROBLEM...]",
		Short: "Check a game and its solvers, and measure their speed",
		Long: `Check makes a short test of all that a farm does with a game:

  - The same moves must give the same state, also after a copy or a snapshot.
  - The judge and the state must give the same score.
  - Each strategy and each solver runs for a moment.
  - The judge must not crash on an answer that makes no sense.
  - The picture is drawn, and parts are split and joined, if the game has these.

If two results differ, check names the first step at which they do.

DIR is a folder with a game.yaml, and check runs the commands in that file. The
default is the current folder. If there is no game.yaml, the built-in games are
checked. The default for PROBLEM is DIR/problems. From folders, check takes only
the three smallest problems.

The exit code is 1 if a check fails.`,
		Example: `  evofarm game check examples/lifter
  evofarm game check mygame
  evofarm game check mygame inputs/hard.txt --solver-time 30s`,
		RunE: func(command *cobra.Command, paths []string) error {
			return c.checkGame(command.Context(), check, paths)
		},
	}
	command.Flags().Var(arguments.Duration(&check.SearchTime), "search-time", "run each strategy for this `DURATION`")
	command.Flags().Var(arguments.Duration(&check.SolverTime), "solver-time", "give at most this `DURATION` to a solver that takes {seconds} or {milliseconds}")
	c.settings.addFlags(command)
	c.out.jsonFlag(command)
	return command
}

type checkReport struct {
	Checks []checkRow `json:"checks"`
	Failed int        `json:"failed"`
}

type checkRow struct {
	Game   string       `json:"game"`
	Name   string       `json:"name"`
	Part   string       `json:"part,omitempty"`
	Check  string       `json:"check"`
	Result string       `json:"result"`
	Score  *json.Number `json:"score,omitempty"`
	Speed  int64        `json:"steps_per_cpu_second,omitempty"`
	Detail string       `json:"detail,omitempty"`
}

func (c *gameCheckCommand) checkGame(ctx context.Context, check gamecheck.Checkup, paths []string) (err error) {
	host := &plugin.Host{AllowCommands: true}
	defer c.out.closing(host.Close)
	folder := "."
	if len(paths) > 0 && isPackage(paths[0]) {
		folder = strings.TrimSuffix(paths[0], plugin.ManifestName)
		paths = paths[1:]
	}
	folder = filepath.Clean(folder)
	if isPackage(folder) {
		if check.Package, err = c.adoptForCheck(ctx, host, folder); err != nil {
			return err
		}
	}
	if len(paths) == 0 {
		paths = []string{filepath.Join(folder, "problems")}
		if _, err := os.Stat(paths[0]); err != nil {
			return usagef("the folder %q does not exist; say where the problems are, as in: evofarm game check %s",
				paths[0], strings.TrimPrefix(printable.Text(folder)+" in", ". "))
		}
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	check.Config = options.Config
	files, err := c.files.gatherProblems(ctx, check.Config, paths)
	if err != nil {
		if p := check.Package; p != nil && p.Manifest.HasRules() && c.out.exitCode == 0 && ctx.Err() == nil {
			err = fmt.Errorf("%w; %s says that problems are named %s; if they are elsewhere, run: evofarm game check FOLDER", err, plugin.ManifestName, strings.Join(p.Manifest.Problems, " or "))
		}
		return err
	}
	var result checkReport
	for _, file := range c.smallestInFolders(files) {
		if err := c.checkProblemFile(ctx, check, file, &result); err != nil {
			return err
		}
	}
	if err := report(c.out, result, nil); err != nil || result.Failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %s failed", result.Failed, plural.Of(len(result.Checks), "check"))
}

func isPackage(path string) bool {
	_, err := os.Lstat(filepath.Join(path, plugin.ManifestName))
	return err == nil || filepath.Base(path) == plugin.ManifestName
}

// adoptForCheck makes a package's game, or the one that its solvers are for, the program's only one.
func (c *gameCheckCommand) adoptForCheck(ctx context.Context, host *plugin.Host, folder string) (*plugin.Installed, error) {
	p, contents, err := readPackage(c.out, folder)
	if err != nil {
		return nil, err
	}
	installed, err := host.Install(ctx, p, contents)
	if err != nil {
		return nil, err
	}
	var game games.Game
	if p.Manifest.HasRules() {
		game, err = installed.Game(ctx)
	} else if game, err = c.games.All.Game(p.Manifest.Name); err != nil {
		err = usagef("%s has no judge or module, and %w", filepath.Join(folder, plugin.ManifestName), err)
	}
	c.games.All = problemfile.Catalogue{game}
	return installed, err
}

func (c *gameCheckCommand) smallestInFolders(files []input.Problem) (chosen []input.Problem) {
	slices.SortStableFunc(files, func(a, b input.Problem) int { return cmp.Compare(len(a.File.Data), len(b.File.Data)) })
	var skipped []input.Source
	room := checkedInFolders
	for _, file := range files {
		if file.InFolder {
			room--
		}
		if file.InFolder && room < 0 {
			skipped = append(skipped, file.Source)
		} else {
			chosen = append(chosen, file)
		}
	}
	c.out.noteSkipped(skipped, "to save time; name one to check it")
	return chosen
}

func (c *gameCheckCommand) checkProblemFile(ctx context.Context, check gamecheck.Checkup, file input.Problem, result *checkReport) (err error) {
	if check.Game, err = c.games.All.Game(file.Game); err != nil {
		return err
	}
	if !slices.ContainsFunc(result.Checks, func(row checkRow) bool { return row.Game == file.Game }) {
		if err := conform.CheckGame(ctx, check.Game); err != nil {
			return fmt.Errorf("%s: %w", file.Game, err)
		}
	}
	heading := ""
	check.Report = func(finding gamecheck.Finding) {
		row := checkRowOf(finding, check.Game.Info(), problemfile.ProblemName(file.File.Name))
		result.Checks = append(result.Checks, row)
		if finding.Fault != nil {
			result.Failed++
		}
		lines := row.lines()
		if now := strings.TrimSuffix(file.Label()+", part "+row.Part, ", part "); now != heading {
			heading = now
			lines = append([]string{now}, lines...)
		}
		if !c.out.asJSON {
			_ = c.out.printLines(lines) // If this fails, the exit code still gives the result.
		}
	}
	return check.File(ctx, file.File)
}

func checkRowOf(finding gamecheck.Finding, game games.Info, name string) checkRow {
	row := checkRow{Game: game.Name, Name: name, Part: finding.Part, Check: finding.Check, Result: "ok", Speed: int64(math.Round(finding.Speed)), Detail: finding.Note}
	if finding.Score != nil {
		row.Score = new(json.Number(game.FormatScore(*finding.Score)))
	}
	if finding.Fault != nil {
		row.Result = "failed"
		row.Detail = finding.Fault.Error()
	} else if finding.Skipped {
		row.Result = "skipped"
	}
	return row
}

func (row checkRow) lines() []string {
	var facts []string
	if row.Score != nil {
		facts = append(facts, "score "+row.Score.String())
	}
	if row.Speed > 0 {
		facts = append(facts, rounded(row.Speed)+" steps per CPU-second")
	}
	if row.Detail != "" {
		facts = append(facts, row.Detail)
	}
	text := fmt.Sprintf("  %-7s %-9s %s", row.Result, row.Check, strings.Join(facts, ", "))
	return strings.Split(strings.ReplaceAll(strings.TrimRight(text, " "), "\n", "\n          "), "\n")
}
