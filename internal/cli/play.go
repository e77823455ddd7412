package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/replay"
	"github.com/evofarm/evofarm/internal/view/screen"
	"github.com/spf13/cobra"
)

type playFlags struct {
	part, from string
	fromBest   bool
}

type playCommand struct {
	process    Process
	out        *output
	games      *knownGames
	settings   *settings
	files      *fileReader
	farms      *connector
	mustFinish *atomic.Bool
}

func newPlayCommand(p parts) *cobra.Command {
	c := &playCommand{process: p.process, out: p.out, games: p.games, settings: p.settings, files: p.files, farms: p.farms, mustFinish: p.mustFinish}
	var flags playFlags
	command := &cobra.Command{
		Use:   "play PROBLEM",
		Short: "Play a problem by hand, with the search's help",
		Long: `Play lets you make the moves yourself. You can undo moves, and mark positions.

  g  lets the search go on from your position
  p  sends your position to the farm, whose next jobs start from it
  ?  lists all the keys

Only p and --from-best need a farm.

A game with mouse clicks, such as Galaxy, opens in a browser. Play prints the
address. The page has undo, zoom, save and resume.

When you quit, the best answer that you reached goes to standard output. Its
position and its score go to standard error.`,
		Example: `  evofarm play examples/lifter/cistern.map > cistern.route
  evofarm play examples/lifter/cistern.map --from-best
  evofarm play examples/galaxy/fireflies.txt --listen 127.0.0.1:7171`,
		Args: needs(1, 1, "a problem file"),
		RunE: func(command *cobra.Command, paths []string) error {
			return c.play(command.Context(), input.Source{Path: paths[0]}, flags)
		},
	}
	command.Flags().StringVar(&flags.from, "from", "", "start at the end of the answer in this `FILE`, or - for standard input")
	command.Flags().BoolVar(&flags.fromBest, "from-best", false, "start at the end of the farm's best answer")
	partFlag(command, &flags.part)
	c.settings.addFlags(command, "time", "farm", "data", "token-file", "listen")
	command.Flags().Lookup("listen").Usage = "`HOST:PORT` for a game that is played in a browser (default: a free port of 127.0.0.1)"
	command.Flags().Lookup("time").Usage = "search from a position for this `DURATION` (default " + defaultPlaySearchTime.String() + ")"
	c.games.addFlag(command)
	return command
}

func (c *playCommand) play(ctx context.Context, problem input.Source, flags playFlags) (err error) {
	switch {
	case flags.from != "" && flags.fromBest:
		return usagef("give either --from or --from-best, not both")
	case flags.from == input.Stdin && problem.Path == input.Stdin:
		return errBothOnStdin
	}
	defer problemfile.Contain(&err)
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	v, err := c.files.view(ctx, options.Config, problem, flags.part)
	if err != nil {
		return err
	}
	session, err := c.openSession(ctx, options, &v, flags)
	if err != nil {
		return err
	}
	if replay.IsClickable(session.Problem) {
		return c.playInBrowser(ctx, options, v, session)
	}
	if c.settings.hasFlag("listen") {
		return usagef("the game %s is played in a terminal; leave out --listen", session.Info.Name)
	}
	newPlayHelper(options, v).attachTo(&session)

	terminal, release, ok := c.process.openTerminal(c.process.Stderr, c.process.Stdout)
	if !ok {
		return usagef("play needs a terminal; to watch an answer, use replay")
	}
	defer release()
	c.mustFinish.Store(true)
	result, err := screen.Play(ctx, terminal, session)
	if result.Picture == nil {
		return err
	}
	return errors.Join(err, c.reportPlay(ctx, v, result))
}

// openSession starts from the answer that the flags name, if any. That answer may change v's part.
func (c *playCommand) openSession(ctx context.Context, options farm.Options, v *shownProblem, flags playFlags) (session screen.Session, err error) {
	session.Subject, err = v.subject()
	if err != nil || flags.from == "" && !flags.fromBest {
		return session, err
	}
	from := input.Source{Path: flags.from}
	var submission games.File
	if flags.fromBest {
		best, err := c.farmsBest(ctx, options, *v)
		if err != nil {
			return session, err
		}
		from.Path = "the farm's best"
		submission.Data = best.Data
		if best.Problem.Revision != api.RevisionOf(v.loaded) {
			session.Warning = "The farm has another revision of " + v.name() + ", so its best may play differently here"
		}
	} else if submission, err = c.files.readAnswer(ctx, from); err != nil {
		return session, from.Wrap(err)
	}
	answer, err := v.answerIn(submission.Data, flags.part != "")
	if err != nil {
		return session, from.Wrap(err)
	}
	if session.Subject, err = v.subject(); err != nil {
		return session, err
	}
	if session.Inputs, err = session.Problem.Inputs(answer); err != nil {
		return session, from.Wrap(err)
	}
	// The starting answer need not be valid yet.
	if verdict, _ := v.part.Judge(ctx, answer); session.Warning == "" && len(verdict.Warnings) > 0 {
		session.Warning = from.Label() + ": " + strings.Join(verdict.Warnings, "; ")
	}
	return session, nil
}

func (c *playCommand) farmsBest(ctx context.Context, options farm.Options, v shownProblem) (api.Submission, error) {
	connection, err := c.farms.reach(ctx, options, farm.Intent{})
	if err != nil {
		return api.Submission{}, err
	}
	defer c.out.closing(connection.Close)
	return connection.Submission(ctx, v.fullName())
}

// reportPlay writes the answer before it is judged, so that no judge can lose it.
func (c *playCommand) reportPlay(ctx context.Context, v shownProblem, result screen.Result) error {
	if result.Unseen != "" {
		c.out.console.print(result.Unseen)
	}
	c.out.console.print(result.Picture...)
	submission, err := v.loaded.Join(map[string][]byte{v.part.Name: result.Answer})
	if err != nil {
		return err
	}
	if _, err := c.process.Stdout.Write(submission); err != nil {
		return err
	}
	if isTerminal(c.process.Stdout) && !strings.HasSuffix(string(submission), "\n") {
		fmt.Fprintln(c.process.Stdout)
	}

	// An interrupt is a normal end, so the judge gets what is left of the time to stop.
	judging, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(abandonAfter, cancel) })()
	switch verdict, err := v.part.Judge(judging, result.Answer); {
	case errors.Is(err, games.ErrInvalid):
		c.out.console.printf("no position had a score, so this is the last one: %v", err)
	case err != nil:
		return fmt.Errorf("the answer is written, but not judged: %w", err)
	default:
		c.out.console.print("best position: " + v.verdictText(verdict))
	}
	return nil
}
