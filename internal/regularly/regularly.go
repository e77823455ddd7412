// Package regularly repeats work in the background.
package regularly

import (
	"context"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/process/cputime"
)

// Do calls work after each pause, until ctx ends or stop is called. stop ends
// the context of a call that is in progress, and waits for that call.
func Do(ctx context.Context, pause time.Duration, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for Sleep(ctx, pause) {
			work(ctx)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// Sleep waits for the given time. It returns false as soon as ctx ends.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// A Throttle keeps repeated work within a share of one core. It measures CPU
// time, so that a busy machine or a slow disk does not lengthen the pause.
type Throttle struct {
	// Share is above 0 and at most 1.
	Share float64
	next  time.Time
}

// Due reports whether the pause after the last Run is over.
func (t *Throttle) Due() bool { return !time.Now().Before(t.next) }

// Run calls work, whether due or not, and starts a pause in proportion to its cost.
func (t *Throttle) Run(work func()) {
	cost := cputime.Of(work)
	t.next = time.Now().Add(time.Duration(float64(cost) / t.Share))
}

// maxBackoff is short, since the end of an outage must be noticed while there is still time to use it.
const maxBackoff = time.Minute

// Backoff doubles a pause for each failure, up to a minute. A pause that is longer than that stays as it is.
func Backoff(pause time.Duration, failures int) time.Duration {
	for ; failures > 0 && pause > 0 && pause < maxBackoff; failures-- {
		pause = min(2*pause, maxBackoff)
	}
	return pause
}
