package cli

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"
)

type importCommand struct {
	out   *output
	games *knownGames
	files *fileReader
	farms *connector
}

func newImportCommand(p parts) *cobra.Command {
	c := &importCommand{out: p.out, games: p.games, files: p.files, farms: p.farms}
	var as string
	command := &cobra.Command{
		Use:   "import PATH...",
		Short: "Add answers that were found outside the farm",
		Long: `Import gives the answers in the given files and folders to the farm's judge. The
search can go on from each valid answer. An answer that beats the farm's best
becomes the new best.

Import finds the problem of each file in one of these ways:
  - --as names the problem, for all of the files.
  - The file names its own problems inside, as a Honeycomb answer does.
  - The file has the name of a problem: cistern.route answers cistern.
  - The name of the file, or of its folder, fits only one problem.

The path - means standard input. It needs --as, unless the answer names its own
problems or the farm has only one problem.

If a file has several answers to one part of a problem, the best one is kept. If
two games have a problem with the same name, put each answer in a folder with
the name of its game. Pull does the same.`,
		Example: `  echo DDRR | evofarm import - --as cistern
  evofarm import solutions/quarry.route
  evofarm import attempts --as quarry`,
		Args: needs(1, math.MaxInt, "answer files or folders"),
		RunE: c.farms.withFarm(func(ctx context.Context, f reachedFarm, paths []string) error {
			return c.importAnswers(ctx, f, paths, as)
		}),
	}
	command.Flags().StringVar(&as, "as", "", "`NAME` of the problem that every file answers")
	c.farms.addFlags(command, allowCommands)
	return command
}

type importReport struct {
	Farm    string           `json:"farm"`
	Answers []importedAnswer `json:"answers"`
	Refused []refusedAnswer  `json:"refused"`
}

type importedAnswer struct {
	File    string       `json:"file"`
	Name    string       `json:"name"`
	Game    string       `json:"game"`
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	Better  bool         `json:"better"`
}

type refusedAnswer struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

func (c *importCommand) importAnswers(ctx context.Context, f reachedFarm, paths []string, as string) error {
	status, err := f.Status(ctx)
	if err != nil {
		return err
	}
	if err := c.games.askFarm(ctx, f); err != nil {
		return err
	}
	sorter := newAnswerSorter(c.games.All, status.Problems, as)
	result := importReport{Farm: f.ID(), Answers: []importedAnswer{}, Refused: []refusedAnswer{}}
	var skipped []input.Source
	for _, entry := range input.Walk(paths, f.config.Data) {
		in := entry.Source
		err := entry.Err
		if err == nil {
			var answers []importedAnswer
			answers, err = c.importFile(ctx, f, in, sorter)
			result.Answers = append(result.Answers, answers...)
		}
		switch {
		case interrupted(ctx, err):
			return err
		case in.InFolder && errors.Is(err, errProblemFile):
			skipped = append(skipped, in)
		case err != nil:
			c.out.fail(in.Wrap(err))
			result.Refused = append(result.Refused, refusedAnswer{in.Path, in.Wrap(err).Error()})
		}
	}
	c.out.noteSkipped(skipped, "holding problems, not answers")
	if len(result.Answers)+len(result.Refused) == 0 {
		return usagef("found no answer in %s", printable.Text(strings.Join(paths, ", ")))
	}

	var rows [][]string
	for _, answer := range result.Answers {
		verdict := "no better"
		if answer.Better {
			verdict = "new best"
		}
		rows = append(rows, []string{answer.Name, scoreText(answer.Score), verdict, answer.File})
	}
	return report(c.out, result, tabulate([]column{{"PROBLEM", left}, {"SCORE", right}, {"RESULT", left}, {"FILE", left}}, rows))
}

// importFile may return both answers and an error, for a file that answers several problems.
func (c *importCommand) importFile(ctx context.Context, f reachedFarm, in input.Source, sorter *answerSorter) ([]importedAnswer, error) {
	file, err := c.files.readAnswer(ctx, in)
	if err != nil {
		return nil, err
	}
	if err := sorter.checkNotProblem(in, file); err != nil {
		return nil, err
	}
	roster := sorter.roster
	name := sorter.as
	if name == "" {
		switch bundle, err := c.games.All.Bundle(file); {
		case err != nil:
			return nil, err
		case bundle != nil:
			var all []importedAnswer
			err := bundle.Offer(roster[bundle.Game.Name], func(name string) error {
				answers, err := c.importAs(ctx, f, in, file, roster, name)
				all = append(all, answers...)
				return err
			})
			return all, err
		}
		if name, err = sorter.problemAnswered(in); err != nil {
			return nil, err
		}
		if sorter.isGuess(in, name) {
			c.out.warnOf(in, []string{"no problem has this name, so it is taken as an answer to " + name + "; --as names another problem"})
		}
	}
	return c.importAs(ctx, f, in, file, roster, name)
}

func (c *importCommand) importAs(ctx context.Context, f reachedFarm, in input.Source, file games.File, roster problemfile.Roster, name string) ([]importedAnswer, error) {
	judgement, err := f.Import(ctx, name, file.Data)
	if err != nil {
		return nil, err
	}
	c.out.warnOf(in, judgement.Warnings)
	game, name := splitName(name, roster)
	return []importedAnswer{{in.Path, name, game, judgement.Score, judgement.Outcome, judgement.Better}}, nil
}

// splitName takes NAME or GAME/NAME, of a problem that the farm has accepted.
func splitName(given string, roster problemfile.Roster) (game, name string) {
	if game, name, qualified := strings.Cut(given, "/"); qualified {
		return game, name
	}
	for game, names := range roster {
		if slices.Contains(names, norm.NFC.String(given)) {
			return game, given
		}
	}
	return "", given
}
