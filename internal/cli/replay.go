package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/printable"
	"github.com/evofarm/evofarm/internal/view/screen"
	"github.com/spf13/cobra"
)

type replayCommand struct {
	process  Process
	out      *output
	games    *knownGames
	settings *settings
	files    *fileReader
}

func newReplayCommand(p parts) *cobra.Command {
	c := &replayCommand{process: p.process, out: p.out, games: p.games, settings: p.settings, files: p.files}
	var part string
	var check bool
	command := &cobra.Command{
		Use:   "replay PROBLEM ANSWER | RECORDING",
		Short: "Watch an answer or a recorded match",
		Long: `Replay shows an answer move by move. In a terminal, space plays and pauses. The
arrow keys step and set the speed, and ? lists the other keys. If the output is
a pipe or a file, replay writes every frame as text. It ends with the outcome
and the judge's score. Either path may be -, for standard input.

An invalid answer is played up to its first error, and the exit code is 1.

A recording is a file from "match --record" or from a contest. It may be
gzipped. --check plays its moves again, and exits with 1 at the first
difference. --listen shows it in a browser.`,
		Example: `  evofarm replay examples/lifter/cistern.map solutions/cistern.route
  echo DDRR | evofarm replay examples/lifter/cistern.map - | less
  evofarm replay duel.hlt --check
  evofarm replay duel.hlt --listen 127.0.0.1:7171`,
		Args: needs(1, 2, "a problem file and an answer file, or a recording"),
		RunE: func(command *cobra.Command, paths []string) error {
			switch listen := c.settings.hasFlag("listen"); {
			case check && listen:
				return usagef("give either --check or --listen, not both")
			case len(paths) == 1 && part != "":
				return usagef("--part is for a problem and an answer; a recording has no parts")
			case len(paths) == 1:
				return c.replayRecording(command.Context(), input.Source{Path: paths[0]}, check)
			case check || listen:
				return usagef("--check and --listen take one recording; to judge an answer, use score")
			}
			return c.replayAnswer(command.Context(), input.Source{Path: paths[0]}, input.Source{Path: paths[1]}, part)
		},
	}
	partFlag(command, &part)
	command.Flags().BoolVar(&check, "check", false, "play a recording again, and compare every frame")
	command.Flags().Var(c.settings.flag("listen"), "listen", "`HOST:PORT` on which to show a recording to a browser")
	c.settings.addFlags(command)
	c.games.addFlag(command)
	return command
}

func (c *replayCommand) replayAnswer(ctx context.Context, problem, answer input.Source, part string) (err error) {
	if problem.Path == input.Stdin && answer.Path == input.Stdin {
		return errBothOnStdin
	}
	defer problemfile.Contain(&err)
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	v, err := c.files.view(ctx, options.Config, problem, part)
	if err != nil {
		return err
	}
	submission, err := c.files.readAnswer(ctx, answer)
	if err != nil {
		return answer.Wrap(err)
	}
	moves, err := v.answerIn(submission.Data, part != "")
	if err != nil {
		return answer.Wrap(err)
	}
	var playback screen.Playback
	if playback.Subject, err = v.subject(); err != nil {
		return err
	}

	verdict, err := v.part.Judge(ctx, moves)
	if err != nil && !errors.Is(err, games.ErrInvalid) {
		return answer.Wrap(err)
	}
	c.out.warnOf(answer, verdict.Warnings)
	playback.Verdict = v.verdictText(verdict)
	playback.Fault = err
	playback.Inputs, err = playback.Problem.Inputs(moves)
	if playback.Fault == nil {
		playback.Fault = err
	}
	if err := c.showPlayback(ctx, playback); err != nil {
		return err
	}
	if playback.Fault != nil {
		return answer.Wrap(playback.Fault)
	}
	_, err = fmt.Fprintln(c.process.Stdout, printable.Text(playback.Verdict))
	return err
}

func (c *replayCommand) showPlayback(ctx context.Context, playback screen.Playback) error {
	terminal, release, ok := c.process.openTerminal(c.process.Stdout)
	if !ok {
		return screen.FlipBook(ctx, c.process.Stdout, playback)
	}
	defer release()
	return errors.Join(screen.Replay(ctx, terminal, playback), ctx.Err())
}
