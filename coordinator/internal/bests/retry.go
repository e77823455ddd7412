package bests

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
)

const (
	firstRetryPause = time.Second
	maxRetryPause   = time.Hour
	// retryRest is the least pause, as a multiple of the time that the last try took.
	retryRest = 10
	// retryTick is how often the pauses are looked at.
	retryTick = 250 * time.Millisecond
)

// retries says when to judge again each file's answers on which the judge failed.
type retries struct {
	mu    sync.Mutex
	files map[records.FileKey]*retryState
}

type retryState struct {
	due   time.Time
	pause time.Duration
	// changed means that the judge may have been mended, so Lesser answers get a try too.
	changed bool
	running bool
}

func (r *retries) note(event Event) {
	f := event.File
	waits := f.Unloadable == "" && slices.ContainsFunc(f.Parts, func(p *Part) bool { return len(unscored(p.Ledger, true)) > 0 })
	r.mu.Lock()
	defer r.mu.Unlock()
	if !waits {
		delete(r.files, f.Key)
		return
	}
	if r.files == nil {
		r.files = map[records.FileKey]*retryState{}
	}
	if r.files[f.Key] == nil {
		r.files[f.Key] = &retryState{due: time.Now().Add(firstRetryPause), pause: firstRetryPause}
	}
	if event.Cause != Offered {
		r.files[f.Key].makeDue()
	}
}

func (s *retryState) makeDue() {
	s.changed = true
	s.pause = firstRetryPause
}

func (r *retries) makeAllDue() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, state := range r.files {
		state.makeDue()
	}
}

// startDue calls try in a goroutine for each file whose pause is over.
func (r *retries) startDue(running *sync.WaitGroup, try func(key records.FileKey, lesserToo bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, state := range r.files {
		if state.running || !state.changed && time.Now().Before(state.due) {
			continue
		}
		lesserToo := state.changed
		state.changed = false
		state.running = true
		running.Go(func() {
			began := time.Now()
			try(key, lesserToo)
			r.mu.Lock()
			defer r.mu.Unlock()
			state.running = false
			state.pause = min(max(2*state.pause, retryRest*time.Since(began)), maxRetryPause)
			state.due = time.Now().Add(state.pause)
		})
	}
}

// RetryRegularly judges again the answers on which the judge failed, until ctx ends. The
// pauses grow, and start afresh when the file, its package or judge_time changes.
func (b *Bests) RetryRegularly(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	tick := time.NewTicker(retryTick)
	defer tick.Stop()
	for {
		b.retries.startDue(&running, func(key records.FileKey, lesserToo bool) {
			if err := b.retry(ctx, key, lesserToo); err != nil && ctx.Err() == nil {
				b.log.Warn("cannot judge again the answers on which the judge failed", "problem", key.String(), "error", err)
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

// retry offers again each of a loaded file's answers on which the judge failed.
func (b *Bests) retry(ctx context.Context, key records.FileKey, lesserToo bool) error {
	for _, p := range b.File(key).Parts {
		for _, e := range unscored(p.Ledger, lesserToo) {
			data, err := b.store.Answer(ctx, p.Ref, e.Hash)
			if err == nil {
				_, err = b.Offer(ctx, Offer{Sender: fromRetry, Problem: p.Ref, Data: data, Origin: e.Origin, lesser: e.Lesser})
			}
			if err != nil && !records.IsLost(err) {
				return err
			}
		}
	}
	return nil
}
