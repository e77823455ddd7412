package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/screen"
)

func (a *app) replayCommand() *cobra.Command {
	var part string
	command := &cobra.Command{
		Use:   "replay PROBLEM ANSWER",
		Short: "Watch an answer being played",
		Long: `Replay shows an answer move by move. On a terminal, space plays and pauses, the
arrows step and set the speed, and ? lists the other keys. Into a pipe or a file
it writes every frame as text. Either way it ends with the outcome and the
judge's score. Either path may be -, for standard input.

An invalid answer is played up to its fault, and the exit code is 1.`,
		Example: `  evofarm replay maps/contest1.map solutions/contest1.route
  echo DLLDA | evofarm replay maps/contest1.map - | less`,
		Args: needs(2, 2, "a problem file and an answer file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return a.replayAnswer(command.Context(), input{path: paths[0]}, input{path: paths[1]}, part)
		},
	}
	partFlag(command, &part)
	a.settingFlags(command)
	a.gameFlag(command)
	return command
}

func (a *app) replayAnswer(ctx context.Context, problem, answer input, part string) (err error) {
	if problem.path == stdinPath && answer.path == stdinPath {
		return usagef("only one of the problem and the answer can come from standard input")
	}
	defer catalogue.Contain(&err)
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	v, err := a.view(ctx, options.Config, problem, part)
	if err != nil {
		return err
	}
	submission, err := a.readAnswer(ctx, answer)
	if err != nil {
		return answer.blame(err)
	}
	moves, err := v.answerIn(submission.Data, part != "")
	if err != nil {
		return answer.blame(err)
	}
	var film screen.Film
	if film.Subject, err = v.subject(); err != nil {
		return err
	}

	verdict, err := v.part.Judge(ctx, moves)
	if err != nil && !errors.Is(err, games.ErrInvalid) {
		return answer.blame(err)
	}
	a.warnOf(answer, verdict.Warnings)
	film.Verdict, film.Fault = v.verdictText(verdict), err
	if film.Inputs, err = film.Problem.Inputs(moves); film.Fault == nil {
		film.Fault = err
	}
	if err := a.showFilm(ctx, film); err != nil {
		return err
	}
	if film.Fault != nil {
		return answer.blame(film.Fault)
	}
	_, err = fmt.Fprintln(a.Stdout, printable(film.Verdict))
	return err
}

func (a *app) showFilm(ctx context.Context, film screen.Film) error {
	terminal, release, ok := a.openTerminal(a.Stdout)
	if !ok {
		return screen.FlipBook(ctx, a.Stdout, film)
	}
	defer release()
	return errors.Join(screen.Replay(ctx, terminal, film), ctx.Err())
}
