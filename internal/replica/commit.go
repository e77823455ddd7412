package replica

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/evofarm/evofarm/internal/store"
)

// A request is one call of Write, which waits to be committed in a group.
type request struct {
	ctx     context.Context
	changes []store.Change
	// copied are the changes that the replica takes.
	copied []store.Change
	// decided is set by whoever comes first: the caller, who gives up, or commit,
	// which makes the changes final. So no caller is told of a failure that takes effect.
	decided atomic.Bool
	result  chan error
}

// submit returns once a request is in both copies, or never will be.
func (s *Store) submit(ctx context.Context, changes, copied []store.Change) error {
	r := &request{ctx: ctx, changes: changes, copied: copied, result: make(chan error, 1)}
	select {
	case s.requests <- r:
	case <-s.held.Done():
		return context.Cause(s.held)
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-r.result:
		return err
	case <-ctx.Done():
		if r.decided.CompareAndSwap(false, true) {
			return ctx.Err()
		}
		return <-r.result
	}
}

// commitRequests runs until the Store is lost or closed. The requests that arrive
// during one commit form the next group, so a lone request does not wait.
func (s *Store) commitRequests() {
	var next *request
	for {
		if next == nil {
			select {
			case next = <-s.requests:
			case <-s.held.Done():
				return
			}
		}
		var group []*request
		group, next = s.gather(next)
		s.writing.Lock()
		s.commit(s.pair.Load(), group)
		s.writing.Unlock()
	}
}

// gather adds waiting requests to the first, up to batchBytes. next is the one that did not fit.
func (s *Store) gather(first *request) (group []*request, next *request) {
	group = []*request{first}
	bytes := sizeOf(first.changes)
	for {
		select {
		case r := <-s.requests:
			bytes += sizeOf(r.changes)
			if bytes > batchBytes {
				return group, r
			}
			group = append(group, r)
		default:
			return group, nil
		}
	}
}

// commit gives every request its result. The caller holds writing.
func (s *Store) commit(p *pair, group []*request) {
	group = slices.DeleteFunc(group, func(r *request) bool {
		if r.ctx.Err() == nil {
			return false
		}
		r.result <- r.ctx.Err()
		return true
	})
	if len(group) == 0 {
		return
	}
	ctx, cancel := whileAnyWaits(s.held, group)
	defer cancel()
	if err := s.catchUp(ctx, p); err != nil {
		s.fail(group, err)
		return
	}
	err := s.writeGroup(ctx, p, group)
	switch {
	case err == nil:
	case len(group) == 1 || errors.Is(err, store.ErrAway) || p.isLost():
		s.fail(group, err)
	default:
		// One request may be the cause, such as the only one for which the disk has no room.
		half := len(group) / 2
		s.commit(p, group[:half])
		s.commit(p, group[half:])
	}
}

// writeGroup makes one write to each copy. If it returns an error, no request has a result yet.
func (s *Store) writeGroup(ctx context.Context, p *pair, group []*request) error {
	var changes []store.Change
	stamps := make([][]store.Change, len(group))
	for i, r := range group {
		stamps[i] = s.stampsFor(r.copied)
		changes = append(changes, r.changes...)
		changes = append(changes, stamps[i]...)
	}
	err := p.primary.Write(ctx, changes...)
	var accepted []*request
	for i, r := range group {
		if err == nil && r.decided.CompareAndSwap(false, true) {
			p.replica.hold(slices.Concat(r.copied, stamps[i])...)
			accepted = append(accepted, r)
			continue
		}
		for _, change := range r.copied {
			s.behind[Key{change.Table, change.Key}] = true
		}
	}
	if err != nil {
		return err
	}
	p.replica.flush()
	for _, r := range accepted {
		r.result <- nil
	}
	_ = s.catchUp(s.held, p) // This undoes the requests that were given up. Fault has the error.
	return nil
}

func (s *Store) fail(group []*request, err error) {
	for _, r := range group {
		switch {
		case s.held.Err() != nil:
			r.result <- context.Cause(s.held)
		case r.ctx.Err() != nil:
			r.result <- r.ctx.Err()
		default:
			r.result <- err
		}
	}
}

// whileAnyWaits returns a context that ends once all the callers of a group have given up.
func whileAnyWaits(parent context.Context, group []*request) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	callers := make([]<-chan struct{}, len(group))
	for i, r := range group {
		callers[i] = r.ctx.Done()
	}
	go func() {
		defer cancel()
		for _, gaveUp := range callers {
			select {
			case <-gaveUp:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}

// stampsFor returns the changes to the stamps of the changed records. The caller holds writing.
func (s *Store) stampsFor(changes []store.Change) (stamps []store.Change) {
	s.lastStamp = nextStamp(s.lastStamp)
	return s.tables.stamps(changes, s.lastStamp)
}
