package process

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// The ways in which a run fails once it has started.
var (
	ErrTimedOut = errors.New("timed out")
	ErrFlooded  = errors.New("wrote too much")
	ErrCrashed  = errors.New("crashed")
)

// Limits bound a run. Zero is no limit.
type Limits struct {
	Time        time.Duration
	OutputBytes int
}

// Run runs a program to its end, and returns its standard output in place of
// writing it to spec.Stdout. Any exit code but 0 is ErrCrashed. The output so far
// and the Exit come with every error; the error's text leaves out Exit.Stderr.
// If ctx ends, the program is killed at once.
func Run(ctx context.Context, spec Spec, limits Limits) ([]byte, Exit, error) {
	if err := ctx.Err(); err != nil {
		return nil, Exit{}, err
	}
	output := NewOutput(limits.OutputBytes)
	spec.Stdout = output
	p, err := Start(spec)
	if err != nil {
		return nil, Exit{}, err
	}
	defer context.AfterFunc(ctx, func() { p.Stop(0) })()
	var deadline <-chan time.Time
	if limits.Time > 0 {
		deadline = time.After(limits.Time)
	}
	select {
	case <-p.Done():
	case <-output.Flooded():
	case <-deadline:
		err = fmt.Errorf("%w after %v", ErrTimedOut, limits.Time)
	}
	exit := p.Stop(0)
	stdout, whole := output.Bytes()
	switch {
	case !whole:
		err = fmt.Errorf("%w: over %d bytes", ErrFlooded, limits.OutputBytes)
	case err != nil || exit.Success():
	case ctx.Err() != nil:
		err = ctx.Err()
	default:
		err = fmt.Errorf("%w: %v", ErrCrashed, exit)
	}
	return stdout, exit, err
}

// An Output keeps what a program writes, up to a limit. It is safe for concurrent use.
type Output struct {
	limit   int
	flooded chan struct{}

	mu   sync.Mutex
	data []byte
	full bool
}

// NewOutput returns an Output that keeps limit bytes, or everything if that is 0.
func NewOutput(limit int) *Output { return &Output{limit: limit, flooded: make(chan struct{})} }

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if room := o.limit - len(o.data); o.limit > 0 && len(data) > room {
		o.data = append(o.data, data[:room]...)
		if !o.full {
			o.full = true
			close(o.flooded)
		}
		return room, ErrFlooded
	}
	o.data = append(o.data, data...)
	return len(data), nil
}

// Flooded is closed once the limit is passed.
func (o *Output) Flooded() <-chan struct{} { return o.flooded }

// Bytes returns what is kept so far, and whether that is all that was written.
func (o *Output) Bytes() (data []byte, whole bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clip(o.data), !o.full
}
