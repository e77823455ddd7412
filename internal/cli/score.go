package cli

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/spf13/cobra"
)

func (a *app) scoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "score PROBLEM ANSWER",
		Short: "Print the judge's score of an answer",
		Long: `Score judges one answer and prints its score alone. It needs no farm and
writes no files. Either path may be -, for standard input.

If the file answers one part several times, the answer that the game's rules
count is judged, which is the last. The exit code is 1 if the answer is invalid.`,
		Example: `  evofarm score maps/contest1.map solutions/contest1.route
  echo DLLDA | evofarm score maps/contest1.map -`,
		Args: needs(2, 2, "a problem file and an answer file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return a.score(command.Context(), input{path: paths[0]}, input{path: paths[1]})
		},
	}
	a.settingFlags(command)
	a.gameFlag(command)
	a.jsonFlag(command)
	return command
}

type scoreReport struct {
	Name     string      `json:"name"`
	Game     string      `json:"game"`
	Score    json.Number `json:"score"`
	Outcome  string      `json:"outcome,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
}

func (a *app) score(ctx context.Context, problem, answer input) error {
	if problem.path == stdinPath && answer.path == stdinPath {
		return errBothOnStdin
	}
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	sheet, err := a.readProblem(ctx, options.Config, problem)
	if err != nil {
		return err
	}

	submission, err := a.readAnswer(ctx, answer)
	if err != nil {
		return answer.blame(err)
	}
	verdict, err := sheet.Judge(ctx, submission.Data)
	if err != nil {
		return answer.blame(err)
	}
	a.warnOf(answer, verdict.Warnings)
	if verdict.Score == nil {
		return answer.blame(errors.New("it has no score, as it leaves parts of the problem unanswered"))
	}
	score := sheet.Info.FormatScore(*verdict.Score)
	return report(a, scoreReport{
		Name:     problemfile.ProblemName(sheet.File.Name),
		Game:     sheet.Info.Name,
		Score:    json.Number(score),
		Outcome:  verdict.Outcome,
		Warnings: verdict.Warnings,
	}, []string{score})
}
