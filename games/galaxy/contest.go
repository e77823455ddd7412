package galaxy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

const contestHelp = `Runs a program of the ICFP Contest 2020. Each line of input is a JSON object with
an "event", and a "start" if the state is not to be that of the line before. Each
line of output has the result's flag and state, a summary of its images or the
request that it makes, and its SHA-256. A request is printed, never sent: give
the reply as the next event.

Usage:
  evofarm contest galaxy FILE [flags] < EVENTS > RESULTS

Examples:
  echo '{"event":{"pair":[0,0]}}' | evofarm contest galaxy examples/galaxy/fireflies.txt

Flags:
  --max-steps N   give up on an event after N steps (default 500000000)
`

// maxInputBytes bounds the program, and each line of events.
const maxInputBytes = 64 << 20

// Enter answers each line at once, so that another program can choose its next event
// from the answer.
func (game) Enter(ctx context.Context, entry games.Entry) error {
	var steps int64 = defaultSteps
	flags := arguments.NewContest("galaxy", contestHelp)
	flags.Var(arguments.Whole(&steps, 1, math.MaxInt64), "max-steps", "")
	if over, err := flags.Read(entry, needOneProgram); over {
		return err
	}
	defer delayFirstCollection()()
	// A blocked read cannot be cancelled, so this goroutine stays until the input or the
	// process ends.
	done := make(chan error, 1)
	go func() { done <- answerEvents(ctx, flags.Arg(0), steps, entry) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}

// delayFirstCollection lets Go's heap reach 32 MB, not 4 MB, before the first garbage
// collection. Most runs end before that, which saves a fifth of their time.
func delayFirstCollection() (undo func()) {
	const (
		usual   = 100
		delayed = 800
	)
	before := debug.SetGCPercent(delayed)
	undo = sync.OnceFunc(func() { debug.SetGCPercent(before) })
	if before != usual {
		undo()
	}
	runtime.AddCleanup(new([64]byte), func(undo func()) { undo() }, undo)
	return undo
}

func needOneProgram(paths []string) error {
	if len(paths) != 1 {
		return errors.New("name one program file; the events go on standard input")
	}
	return nil
}

func readProgram(path string) (*program, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	var content bytes.Buffer
	if info, err := file.Stat(); err == nil {
		content.Grow(int(min(info.Size(), maxInputBytes)) + bytes.MinRead)
	}
	if _, err := content.ReadFrom(io.LimitReader(file, maxInputBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > maxInputBytes {
		return nil, fmt.Errorf("%s: it is over the limit of %d MB", path, maxInputBytes>>20)
	}
	p, err := parseProgram(content.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func answerEvents(ctx context.Context, path string, steps int64, entry games.Entry) error {
	p, err := readProgram(path)
	if err != nil {
		return err
	}
	m := newMachine(p, limitsOf(steps))
	state := p.start
	number := 0
	m.resultBuffer = make([]datum, 1<<15)
	lines := bufio.NewScanner(transform.NewReader(entry.Stdin, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxInputBytes)
	out := reporter{hashed: make([]byte, 0, 256<<10)}
	for lines.Scan() && ctx.Err() == nil {
		number++
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		q, err := parseQuery(lines.Bytes(), state)
		if err != nil {
			return fmt.Errorf("standard input: line %d: %w", number, err)
		}
		r, err := m.interact(ctx, q.state, q.event, withData)
		if err == nil {
			state = r.state
			err = out.describe(q, r)
		} else if r.steps > steps {
			err = fmt.Errorf("%w; --max-steps allows more", err)
		}
		if err != nil {
			return fmt.Errorf("%s, on the event of line %d: %w", path, number, err)
		}
		if _, err := entry.Stdout.Write(out.line); err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("standard input: line %d is over the limit of %d MB", number+1, maxInputBytes>>20)
	case err != nil:
		return fmt.Errorf("standard input: %w", err)
	}
	return nil
}

// A query is one line of input. Unknown JSON fields are ignored.
type query struct {
	// Seq and Step are only copied to the output.
	Seq   json.RawMessage `json:"seq"`
	Step  json.RawMessage `json:"step"`
	Start json.RawMessage `json:"start"`
	Event json.RawMessage `json:"event"`

	state, event *datum
}

// parseQuery uses last as the query's state, unless the line has a "start".
func parseQuery(line []byte, last *datum) (q query, err error) {
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &q)); broken {
		return q, jsonfield.CheckLine(line)
	}
	if q.Event == nil {
		return q, errors.New(`it has no event; a click is {"event":{"pair":[0,0]}}`)
	}
	if q.event, err = parseDatum(q.Event); err != nil {
		return q, fmt.Errorf("event: %w", err)
	}
	q.state = last
	if q.Start == nil || string(q.Start) == "null" {
		q.Start = nil
	} else if q.state, err = parseDatum(q.Start); err != nil {
		return q, fmt.Errorf("start: %w", err)
	}
	return q, nil
}
