package bests

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// An offerQueue has the workers' offers for one file. One goroutine judges them, one at a time.
type offerQueue struct {
	mu sync.Mutex
	// waiting also has the offer that is being judged.
	waiting []*queuedOffer
}

// An offerKey is the same for two offers that must get the same result.
type offerKey struct {
	problem     wire.Ref
	hash, build string
	submission  bool
	// version is the file's, once the offer has been judged.
	version uint64
}

type queuedOffer struct {
	offer Offer
	key   offerKey
	// done is closed once result and err are set.
	done   chan struct{}
	result Result
	err    error
}

var errClosed = errors.New("the coordinator is stopping")

// enqueue returns when the offer has its result, or ctx ends.
func (b *Bests) enqueue(ctx context.Context, w *writer, offer Offer) (Result, error) {
	f := w.current.Load()
	key := offerKey{problem: offer.Problem, hash: records.Hash(offer.Data), build: offer.Origin.Build, submission: offer.Submission}
	queued := b.join(w, f, offer, key)
	if queued == nil {
		return Result{Settled: true}, nil
	}
	select {
	case <-queued.done:
	case <-ctx.Done():
		return Result{}, ctx.Err()
	case <-b.background.Done():
		return Result{}, errClosed
	}
	return queued.result, queued.err
}

// join returns the same offer if it is queued or has just been judged, and
// otherwise queues this one. It returns nil if the offer needs no judge.
func (b *Bests) join(w *writer, f *File, offer Offer, key offerKey) *queuedOffer {
	q := &w.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.IndexFunc(q.waiting, func(other *queuedOffer) bool { return other.key == key }); i >= 0 {
		return q.waiting[i]
	}
	judgedKey := key
	judgedKey.version = f.version
	if judged, ok := b.recent.Get(judgedKey); ok {
		return judged
	}
	if b.needsNoJudge(f, offer, key.hash) {
		return nil
	}
	queued := &queuedOffer{offer: offer, key: key, done: make(chan struct{})}
	q.waiting = append(q.waiting, queued)
	if len(q.waiting) == 1 {
		b.goInBackground(func() { b.drain(w) })
	}
	return queued
}

// drain judges a file's queued offers until there are none.
func (b *Bests) drain(w *writer) {
	for more := true; more; {
		f := w.current.Load()
		next := w.queue.highest(f.Loaded.Info.Direction)
		next.result = Result{Settled: true}
		if !b.needsNoJudge(f, next.offer, next.key.hash) {
			began := time.Now()
			next.result, next.err = b.process(b.background, w, next.offer)
			next.result.Took = time.Since(began)
		}
		// What is remembered must not hold the answers' bytes.
		next.offer.Data = nil
		next.result.Report = problemfile.Report{Submitted: next.result.Report.Submitted}
		if next.err == nil && next.result.Settled && !slices.ContainsFunc(next.result.Verdicts, Verdict.JudgeFailed) {
			key := next.key
			key.version = f.version
			b.recent.Add(key, next)
		}
		// Only now may its caller offer it again, or it would join this one and get the same error.
		more = w.queue.remove(next)
		close(next.done)
	}
}

// highest returns the oldest offer, or a higher claim on the same problem. The
// lower claims then usually need no judge at all.
func (q *offerQueue) highest(direction games.Direction) *queuedOffer {
	q.mu.Lock()
	defer q.mu.Unlock()
	next := q.waiting[0]
	for _, rival := range q.waiting {
		competes := rival.offer.Problem == next.offer.Problem && rival.offer.Claimed != nil && next.offer.Claimed != nil
		if competes && direction.Better(*rival.offer.Claimed, *next.offer.Claimed) {
			next = rival
		}
	}
	return next
}

// remove reports whether any offer is left.
func (q *offerQueue) remove(done *queuedOffer) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *queuedOffer) bool { return other == done })
	return len(q.waiting) > 0
}
