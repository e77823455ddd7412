package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/submit"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type submitCommand struct {
	out      *output
	settings *settings
	farms    *connector

	watch, dryRun, again bool
}

func newSubmitCommand(p parts) *cobra.Command {
	c := &submitCommand{out: p.out, settings: p.settings, farms: p.farms}
	command := &cobra.Command{
		Use:   "submit [NAME...]",
		Short: "Send new best answers to the contest",
		Long: `Submit sends each best answer that the contest does not have yet. The answers
that gain the most points go first. To send one, it runs your command on this
machine. Put the command in the config file:

  submit:
    command: python3 send.py {name} {answer}
    interval: 3s

The farm never sees the command. It makes all teammates keep to the interval,
and it stores the contest's replies. The last line that the command prints must
be:

  a number         the contest's official score
  accepted         the contest took the answer, and gave no score
  pending TICKET   the result comes later; submit.poll asks for it with TICKET
  invalid: REASON  the contest refused the answer

Anything else is a failure. Submit then tries again, and waits longer each time.
If an answer is refused or revoked, submit sends the next best one.`,
		Example: `  evofarm submit --config farm.yaml --dry-run
  evofarm submit --config farm.yaml --watch
  evofarm submit cistern --config farm.yaml --again`,
		RunE: func(command *cobra.Command, names []string) error { return c.submit(command.Context(), names) },
	}
	flags := command.Flags()
	flags.BoolVar(&c.watch, "watch", false, "keep running, and send each new best answer")
	flags.BoolVar(&c.dryRun, "dry-run", false, "list what would be sent, and run no command")
	flags.BoolVar(&c.again, "again", false, "send the best answers even if the contest has accepted or refused them")
	command.MarkFlagsMutuallyExclusive("dry-run", "watch")
	command.MarkFlagsMutuallyExclusive("dry-run", "again")
	c.farms.addFlags(command, allowCommands)
	return command
}

type submitReport struct {
	Farm   string             `json:"farm"`
	Sent   []submit.Outcome   `json:"sent"`
	Unsent []api.QueuedAnswer `json:"unsent"`
	Closed string             `json:"closed,omitempty"`
}

func (c *submitCommand) submit(ctx context.Context, names []string) error {
	farmOptions, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	commands, err := submit.ReadCommands(farmOptions.Config)
	if err != nil {
		return usageError{err}
	}
	connection, err := c.farms.reach(ctx, farmOptions, farm.Intent{})
	if err != nil {
		return err
	}
	options := submit.Options{
		Config: farmOptions.Config, Commands: commands, Watch: c.watch,
		Reach: func(ctx context.Context, intent farm.Intent) (farm.Connection, error) {
			return farm.Reach(ctx, farmOptions, c.farms.intent(farmOptions, intent))
		},
		Note: func(line string) { c.out.console.print(line) },
		Warn: c.warn,
	}
	options.Problems, err = c.choose(ctx, connection, names)
	switch {
	case err != nil || len(names) > 0 && options.Problems == nil:
		return errors.Join(err, connection.Close())
	case c.dryRun:
		defer c.out.closing(connection.Close)
		return c.list(ctx, options, connection)
	}
	return c.send(ctx, options, connection)
}

// choose returns the named problems as GAME/NAME, or nil for no names, and carries out --again.
func (c *submitCommand) choose(ctx context.Context, connection farm.Connection, names []string) (chosen []string, err error) {
	status, err := connection.Status(ctx)
	if err != nil {
		return nil, err
	}
	problems := standings(status.Problems)
	if len(names) > 0 {
		problems = problems.pick(c.out, names)
	}
	for _, problem := range problems {
		if problem.Solved == 0 && problem.Submitted != nil && problem.Submitted.Reason != "" {
			c.out.warn(problem.Name + ": " + problem.Submitted.Reason)
		}
		if len(names) > 0 {
			chosen = append(chosen, problem.FullName())
		}
		if c.again {
			if err := connection.SubmitAgain(ctx, problem.FullName()); err != nil {
				return nil, err
			}
		}
	}
	return chosen, nil
}

func (c *submitCommand) list(ctx context.Context, options submit.Options, connection farm.Connection) error {
	queue, err := options.Queue(ctx, connection)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, problem := range queue.Unsent {
		wait := ""
		if problem.Wait >= time.Second {
			wait = problem.Wait.Round(time.Second).String()
		}
		rows = append(rows, []string{problem.Name, problem.Game, scoreText(problem.Score), wait})
	}
	if len(rows) == 0 || queue.Closed != "" {
		c.out.console.print(cmp.Or(queue.Closed, "nothing new to send"))
	}
	if len(rows) > 0 && queue.Closed == "" {
		c.out.console.print("without --dry-run, it would send " + plural.Of(len(rows), "answer"))
	}
	columns := []column{{"PROBLEM", left}, {"GAME", left}, {"SCORE", right}, {"WAIT", right}}
	return report(c.out, submitReport{connection.ID(), []submit.Outcome{}, queue.Unsent, queue.Closed}, tabulate(columns, rows))
}

func (c *submitCommand) send(ctx context.Context, options submit.Options, connection farm.Connection) error {
	result := submitReport{Farm: connection.ID(), Sent: []submit.Outcome{}}
	refused := 0
	options.Heard = func(outcome submit.Outcome) {
		result.Sent = append(result.Sent, outcome)
		c.out.printNow(outcome.Name + ": " + sentText(outcome.Sent))
		if outcome.Differs {
			c.out.warn(mismatchText(outcome.Name, outcome.Sent))
		}
		if outcome.State == api.Refused {
			refused++
		}
	}
	left, err := submit.Run(ctx, options, connection)
	result.Unsent = append([]api.QueuedAnswer{}, left.Unsent...)
	result.Closed = left.Closed
	switch {
	case c.watch && interrupted(ctx, err):
		err = nil
	case err != nil:
	case len(left.Unsent) > 0:
		err = fmt.Errorf("%s left unsent: %s", plural.Of(len(left.Unsent), "answer"), cmp.Or(left.Closed, "the warnings above say why"))
	case refused > 0 && !c.watch:
		err = fmt.Errorf("the contest refused %s that the farm's judge accepts", plural.Of(refused, "answer"))
	case len(result.Sent) == 0 || left.Closed != "":
		c.out.console.print(cmp.Or(left.Closed, "nothing new to send"))
	}
	return errors.Join(err, report(c.out, result, nil))
}

// warn sets the further lines of a warning, which are a command's own output, apart from the first.
func (c *submitCommand) warn(text string) {
	lines := strings.Split(text, "\n")
	c.out.warn(lines[0])
	for _, line := range lines[1:] {
		c.out.console.print("  | " + line)
	}
}
