// Package bot runs an outside program as a player of one match.
package bot

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/process"
)

const (
	maxLineBytes = 1 << 20
	// maxUnread is how many messages a program may leave unread, beyond those that its pipe holds.
	maxUnread = 1024
	// exitWait is how long a program that has closed its output may take to exit, so that its exit code can be
	// reported.
	exitWait = time.Second
)

// A Bot is a running program. It is a games.Link.
type Bot struct {
	process *process.Process
	// input and output are this process's ends of the program's standard input and output.
	input, output *os.File
	outgoing      chan []byte
	incoming      chan line
	closed        chan struct{}
	copying       sync.WaitGroup

	sent time.Time
	// inputFull is set once a message has not fitted in outgoing.
	inputFull bool
}

// A line has the time at which it arrived, since the game may be waiting for another player at that time.
type line struct {
	text []byte
	at   time.Time
	err  error
}

var errOutputClosed = errors.New("it closed its output")

// Start runs a command, with a cap on its memory unless that is zero.
func Start(args []string, megabytes int) (*Bot, error) {
	started, input, output, err := process.StartPiped(process.Spec{Args: args, Megabytes: megabytes})
	if err != nil {
		return nil, err
	}
	b := &Bot{
		process: started, input: input, output: output, sent: time.Now(),
		outgoing: make(chan []byte, maxUnread), incoming: make(chan line, 1), closed: make(chan struct{}),
	}
	b.copying.Go(b.write)
	b.copying.Go(b.read)
	return b, nil
}

func (b *Bot) write() {
	for text := range b.outgoing {
		_, _ = b.input.Write(text) // If the program has ended, read finds out.
	}
}

func (b *Bot) read() {
	lines := bufio.NewScanner(b.output)
	lines.Buffer(nil, maxLineBytes)
	for {
		next := line{err: errOutputClosed}
		if lines.Scan() {
			next = line{text: slices.Clone(lines.Bytes())}
		} else if errors.Is(lines.Err(), bufio.ErrTooLong) {
			next.err = fmt.Errorf("it wrote a line of over %d MB", maxLineBytes>>20)
		}
		next.at = time.Now()
		select {
		case b.incoming <- next:
		case <-b.closed:
			return
		}
	}
}

// Send implements games.Link.
func (b *Bot) Send(text []byte) {
	b.sent = time.Now()
	select {
	case b.outgoing <- slices.Clone(text):
	default:
		b.inputFull = true
	}
}

// Receive implements games.Link. It kills a program that forfeits, which might otherwise take a core from the
// other players.
func (b *Bot) Receive(ctx context.Context, limit time.Duration) ([]byte, error) {
	text, err := b.nextLine(ctx, limit)
	if err != nil {
		b.process.Stop(0)
	}
	return text, err
}

func (b *Bot) nextLine(ctx context.Context, limit time.Duration) ([]byte, error) {
	if b.inputFull {
		return nil, errors.New("it does not read its input")
	}
	due := b.sent.Add(limit)
	next, arrived, err := b.await(ctx, due)
	switch {
	case err != nil:
		return nil, err
	case !arrived || next.at.After(due):
		return nil, fmt.Errorf("it did not answer within %s", limit)
	case errors.Is(next.err, errOutputClosed):
		return nil, b.explainClosedOutput(ctx)
	}
	return next.text, next.err
}

func (b *Bot) await(ctx context.Context, due time.Time) (next line, arrived bool, err error) {
	timer := time.NewTimer(time.Until(due))
	defer timer.Stop()
	select {
	case next = <-b.incoming:
		return next, true, nil
	case <-ctx.Done():
		return next, false, ctx.Err()
	case <-timer.C:
	}
	select {
	case next = <-b.incoming:
		return next, true, nil
	default:
		return next, false, nil
	}
}

func (b *Bot) explainClosedOutput(ctx context.Context) error {
	select {
	case <-b.process.Done():
	case <-time.After(exitWait):
		return errOutputClosed
	case <-ctx.Done():
		return ctx.Err()
	}
	exit := b.process.Stop(0)
	stderr := strings.TrimSpace(exit.Stderr)
	if stderr == "" {
		return fmt.Errorf("it ended (%s)", exit)
	}
	return fmt.Errorf("it ended (%s): %s", exit, strings.TrimSpace(stderr[strings.LastIndexByte(stderr, '\n')+1:]))
}

// Close kills the program and all its forks.
func (b *Bot) Close() {
	b.process.Stop(0)
	close(b.closed)
	close(b.outgoing)
	_ = b.input.Close()
	_ = b.output.Close() // Nothing is left to be written or read.
	b.copying.Wait()
}
