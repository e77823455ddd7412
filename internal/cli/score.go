package cli

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/spf13/cobra"
)

type scoreCommand struct {
	out      *output
	games    *knownGames
	settings *settings
	files    *fileReader
}

func newScoreCommand(p parts) *cobra.Command {
	c := &scoreCommand{out: p.out, games: p.games, settings: p.settings, files: p.files}
	command := &cobra.Command{
		Use:   "score PROBLEM ANSWER",
		Short: "Print the judge's score of an answer",
		Long: `Score judges one answer and prints only its score. It needs no farm and writes
no files. Either path may be -, for standard input.

If the file has several answers to one part of a problem, only the last one
counts. The exit code is 1 if the answer is invalid.`,
		Example: `  evofarm score examples/lifter/cistern.map solutions/cistern.route
  echo DDRR | evofarm score examples/lifter/cistern.map -`,
		Args: needs(2, 2, "a problem file and an answer file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return c.score(command.Context(), input.Source{Path: paths[0]}, input.Source{Path: paths[1]})
		},
	}
	c.settings.addFlags(command)
	c.games.addFlag(command)
	c.out.jsonFlag(command)
	return command
}

type scoreReport struct {
	Name     string      `json:"name"`
	Game     string      `json:"game"`
	Score    json.Number `json:"score"`
	Outcome  string      `json:"outcome,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
}

func (c *scoreCommand) score(ctx context.Context, problem, answer input.Source) error {
	if problem.Path == input.Stdin && answer.Path == input.Stdin {
		return errBothOnStdin
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	loaded, err := c.files.readProblem(ctx, options.Config, problem)
	if err != nil {
		return err
	}

	submission, err := c.files.readAnswer(ctx, answer)
	if err != nil {
		return answer.Wrap(err)
	}
	verdict, err := loaded.Judge(ctx, submission.Data)
	if err != nil {
		return answer.Wrap(err)
	}
	c.out.warnOf(answer, verdict.Warnings)
	if verdict.Score == nil {
		return answer.Wrap(errors.New("it has no score, as it leaves parts of the problem unanswered"))
	}
	score := loaded.Info.FormatScore(*verdict.Score)
	return report(c.out, scoreReport{
		Name:     problemfile.ProblemName(loaded.File.Name),
		Game:     loaded.Info.Name,
		Score:    json.Number(score),
		Outcome:  verdict.Outcome,
		Warnings: verdict.Warnings,
	}, []string{score})
}
