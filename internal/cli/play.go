package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/replay"
	"github.com/evofarm/evofarm/internal/view/screen"
	"github.com/spf13/cobra"
)

type playFlags struct {
	part, from string
	fromBest   bool
}

func (a *app) playCommand() *cobra.Command {
	var flags playFlags
	command := &cobra.Command{
		Use:   "play PROBLEM",
		Short: "Play a problem by hand, with the search's help",
		Long: `Play lets you make the moves yourself, with undo and marks. g lets the search go
on from the position, p sends the position to the farm as a parent, and ? lists
all the keys. Only p and --from-best need a farm.

A game of clicks, such as Galaxy, is played in a browser instead, at the address
that is printed. Its page has undo, zoom, save and resume.

On quitting, the best answer that was reached goes to standard output, and its
position and the judge's score go to standard error.`,
		Example: `  evofarm play maps/contest1.map > by-hand/contest1.route
  evofarm play maps/contest1.map --from-best
  evofarm play galaxy.txt --listen 127.0.0.1:7171`,
		Args: needs(1, 1, "a problem file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return a.play(command.Context(), input{path: paths[0]}, flags)
		},
	}
	command.Flags().StringVar(&flags.from, "from", "", "start at the end of the answer in this `FILE`, or - for standard input")
	command.Flags().BoolVar(&flags.fromBest, "from-best", false, "start at the end of the farm's best answer")
	partFlag(command, &flags.part)
	a.settingFlags(command, "time", "farm", "data", "token-file", "listen")
	command.Flags().Lookup("listen").Usage = "`HOST:PORT` on which to serve a game of clicks (default: a free port of 127.0.0.1)"
	command.Flags().Lookup("time").Usage = "search from a position for this `DURATION` (default " + onwardTime.String() + ")"
	a.gameFlag(command)
	return command
}

func (a *app) play(ctx context.Context, problem input, flags playFlags) (err error) {
	switch {
	case flags.from != "" && flags.fromBest:
		return usagef("give either --from or --from-best, not both")
	case flags.from == stdinPath && problem.path == stdinPath:
		return errBothOnStdin
	}
	defer problemfile.Contain(&err)
	options, err := a.loadOptions()
	if err != nil {
		return err
	}
	v, err := a.view(ctx, options.Config, problem, flags.part)
	if err != nil {
		return err
	}
	session, err := a.openSession(ctx, options, &v, flags)
	if err != nil {
		return err
	}
	if replay.IsClickable(session.Problem) {
		return a.playInBrowser(ctx, options, v, session)
	}
	if a.hasFlag("listen") {
		return usagef("the game %s is played in a terminal; leave out --listen", session.Info.Name)
	}
	newAide(options, v).equip(&session)

	terminal, release, ok := a.openTerminal(a.Stderr, a.Stdout)
	if !ok {
		return usagef("play needs a terminal; to see given moves played, use replay")
	}
	defer release()
	a.finishing.Store(true)
	result, err := screen.Play(ctx, terminal, session)
	if result.Picture == nil {
		return err
	}
	return errors.Join(err, a.reportPlay(ctx, v, result))
}

// openSession starts from the answer that the flags name, if any. That may choose the viewing's part.
func (a *app) openSession(ctx context.Context, options farm.Options, v *viewing, flags playFlags) (session screen.Session, err error) {
	if session.Subject, err = v.subject(); err != nil || flags.from == "" && !flags.fromBest {
		return session, err
	}
	from := input{path: flags.from}
	var submission games.File
	if flags.fromBest {
		best, err := a.farmsBest(ctx, options, *v)
		if err != nil {
			return session, err
		}
		from.path = "the farm's best"
		submission.Data = best.Data
		if best.Problem.Revision != api.RevisionOf(v.sheet) {
			session.Warning = "The farm has another revision of " + v.name() + ", so its best may play differently here"
		}
	} else if submission, err = a.readAnswer(ctx, from); err != nil {
		return session, from.blame(err)
	}
	answer, err := v.answerIn(submission.Data, flags.part != "")
	if err != nil {
		return session, from.blame(err)
	}
	if session.Subject, err = v.subject(); err != nil {
		return session, err
	}
	if session.Inputs, err = session.Problem.Inputs(answer); err != nil {
		return session, from.blame(err)
	}
	// An answer to go on from need not be valid yet.
	if verdict, _ := v.part.Judge(ctx, answer); session.Warning == "" && len(verdict.Warnings) > 0 {
		session.Warning = from.label() + ": " + strings.Join(verdict.Warnings, "; ")
	}
	return session, nil
}

func (a *app) farmsBest(ctx context.Context, options farm.Options, v viewing) (api.Submission, error) {
	connection, err := a.reach(ctx, options, farm.Intent{})
	if err != nil {
		return api.Submission{}, err
	}
	defer a.closing(connection.Close)
	return connection.Submission(ctx, v.fullName())
}

// reportPlay writes the answer before it is judged, so that no judge can lose it.
func (a *app) reportPlay(ctx context.Context, v viewing, result screen.Result) error {
	if result.Unseen != "" {
		a.console.print(result.Unseen)
	}
	a.console.print(result.Picture...)
	submission, err := v.sheet.Join(map[string][]byte{v.part.Name: result.Answer})
	if err != nil {
		return err
	}
	if _, err := a.Stdout.Write(submission); err != nil {
		return err
	}
	if isTerminal(a.Stdout) && !strings.HasSuffix(string(submission), "\n") {
		fmt.Fprintln(a.Stdout)
	}

	// An interrupt is a normal end, so the judge gets what is left of the time to stop.
	judging, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(abandonAfter, cancel) })()
	switch verdict, err := v.part.Judge(judging, result.Answer); {
	case errors.Is(err, games.ErrInvalid):
		a.console.printf("no position had a score, so this is the last one: %v", err)
	case err != nil:
		return fmt.Errorf("the answer is written, but not judged: %w", err)
	default:
		a.console.print("best position: " + v.verdictText(verdict))
	}
	return nil
}
