package submit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/files/portable"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/process"
)

// maxOutput is the size of the largest file of known scores.
const maxOutput = 8 << 20

// Commands are the user's ways to reach the contest. One that is not given has no Args.
type Commands struct {
	send, poll, leaderboard plugin.Command
}

// ReadCommands checks the commands of a local config.
func ReadCommands(config *configs.Config) (c Commands, err error) {
	given := config.Submit
	if given.Command == nil {
		return c, errors.New("submit.command is not set; give it in a config file, as in \"command: python3 send.py {name} {answer}\", and name that with --config")
	}
	c.send, err = plugin.LocalCommand("submit.command", given.Command, plugin.Name, plugin.Game, plugin.Answer, plugin.Score)
	if err == nil && given.Poll != nil {
		c.poll, err = plugin.LocalCommand("submit.poll", given.Poll, plugin.Ticket, plugin.Name, plugin.Game)
	}
	if err == nil && given.Leaderboard != nil {
		c.leaderboard, err = plugin.LocalCommand("submit.leaderboard", given.Leaderboard)
	}
	if err == nil && given.Leaderboard != nil && config.Known == "" {
		err = errors.New("submit.leaderboard: there is no file to write its scores to; set known to the file that the farm reads")
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", config.File(), err)
	}
	return c, nil
}

// A failure is a run of a command that gave no reply.
type failure struct {
	// cause may be stored on the farm. detail may have the contest's key, and is only shown here.
	cause, detail string
}

func (f *failure) String() string { return strings.TrimSpace(f.cause + "\n" + f.detail) }

// run returns a command's standard output, which may come with a failure.
func run(ctx context.Context, spec process.Spec, timeout time.Duration) ([]byte, process.Exit, *failure) {
	if timeout <= 0 {
		return nil, process.Exit{}, &failure{cause: "the farm's reply took all of submit.timeout"}
	}
	output, exit, err := process.Run(ctx, spec, process.Limits{Time: timeout, OutputBytes: maxOutput})
	switch {
	case err == nil:
		return output, exit, nil
	case errors.Is(err, process.ErrCrashed):
		return output, exit, &failure{exit.String(), endOf(output, exit)}
	case errors.Is(err, process.ErrTimedOut):
		return nil, exit, &failure{"it ran for longer than submit.timeout", endOf(output, exit)}
	case errors.Is(err, process.ErrFlooded):
		return nil, exit, &failure{cause: err.Error()}
	case ctx.Err() != nil:
		return nil, exit, &failure{cause: "it was interrupted"}
	}
	return nil, exit, &failure{"it did not start", err.Error()}
}

// endOf is the last that a command wrote to each of its outputs.
func endOf(output []byte, exit process.Exit) string {
	return strings.TrimSpace(fmt.Sprintf("%.500s\n%s", lastLine(output), exit.Stderr))
}

// gainsFlag reports whether a value from the farm has made a flag of one of a command's arguments.
func gainsFlag(command plugin.Command, filled []string) bool {
	for i, arg := range command.Args {
		if arg == "--" {
			break
		}
		if strings.HasPrefix(filled[i], "-") && !strings.HasPrefix(arg, "-") && arg != string(plugin.Score) {
			return true
		}
	}
	return false
}

// ask runs a command whose last line is the contest's reply.
func ask(ctx context.Context, command plugin.Command, values map[plugin.Placeholder]string, spec process.Spec, timeout time.Duration) (api.ContestReply, *failure) {
	if spec.Args = command.Fill(values); gainsFlag(command, spec.Args) {
		const cause = "a name or ticket begins with -, so the command would read it as a flag; put -- before it in the command, or write it as in --name={name}"
		return api.ContestReply{State: api.Unsent, Reason: cause}, &failure{cause: cause}
	}
	output, exit, failed := run(ctx, spec, timeout)
	reply, isReply := parseReply(lastLine(output), values[plugin.Ticket])
	switch {
	// A script may well exit with 1 for an invalid answer. A number before such an exit may be an HTTP status.
	case isReply && (failed == nil || reply.State == api.Refused):
		return reply, nil
	case failed == nil:
		failed = &failure{`its last line is not a score, "accepted", "pending TICKET" or "invalid: REASON"`, endOf(output, exit)}
	}
	return api.ContestReply{State: api.Unsent, Reason: failed.cause}, failed
}

// sendAnswer gives the command a turn's answer: as a file if it has {answer}, and else on standard input.
func (c Commands) sendAnswer(ctx context.Context, problem api.QueuedAnswer, turn api.Turn, until time.Time) (api.ContestReply, *failure) {
	values := map[plugin.Placeholder]string{plugin.Name: problem.Name, plugin.Game: problem.Game, plugin.Score: ""}
	if turn.Score != nil {
		values[plugin.Score] = turn.Score.String()
	}
	var spec process.Spec
	if c.send.Uses(plugin.Answer) {
		folder, err := os.MkdirTemp("", "evofarm-submit-")
		if err == nil {
			defer func() { _ = os.RemoveAll(folder) }() // What stays is in the temporary folder.
			values[plugin.Answer] = filepath.Join(folder, portable.Name(turn.FileName))
			err = os.WriteFile(values[plugin.Answer], turn.Data, 0o600)
		}
		if err != nil {
			const cause = "the answer could not be written to a temporary file"
			return api.ContestReply{State: api.Unsent, Reason: cause}, &failure{cause, err.Error()}
		}
	} else {
		spec.Stdin = bytes.NewReader(turn.Data)
	}
	return ask(ctx, c.send, values, spec, time.Until(until))
}

func (c Commands) pollTicket(ctx context.Context, ticket api.Ticket, timeout time.Duration) (api.ContestReply, *failure) {
	values := map[plugin.Placeholder]string{plugin.Ticket: ticket.Ticket, plugin.Name: ticket.Name, plugin.Game: ticket.Game}
	return ask(ctx, c.poll, values, process.Spec{}, timeout)
}
