package bests

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
)

// FindAnswer returns the answer that a revocation names: the one whose hash has
// some start, or else the best. An empty part means any.
func (f *File) FindAnswer(part, start string) (records.AnswerID, error) {
	parts := f.Parts
	if part != "" {
		p, err := f.FindPart(part)
		if err != nil {
			return records.AnswerID{}, err
		}
		parts = []*Part{p}
	}
	if start == "" {
		return f.findBest(parts)
	}
	var matches []records.AnswerID
	for _, p := range parts {
		for _, e := range p.Ledger.Entries() {
			if registry.IsStartOf(start, e.Hash) {
				matches = append(matches, records.AnswerID{Name: f.Key.Name, Part: p.Name, Hash: e.Hash})
			}
		}
	}
	switch len(matches) {
	case 0:
		return records.AnswerID{}, fmt.Errorf("%w: %s keeps no answer %.80q; give at least 6 digits of its SHA-256", api.ErrRevocation, f.Key.Name, start)
	case 1:
		return matches[0], nil
	}
	return records.AnswerID{}, fmt.Errorf("%w: %.80q matches %d answers to %s; give more digits, or --part", api.ErrRevocation, start, len(matches), f.Key.Name)
}

func (f *File) findBest(parts []*Part) (records.AnswerID, error) {
	p := parts[0]
	switch {
	case len(parts) > 1:
		return records.AnswerID{}, fmt.Errorf("%w: %s has %d parts; choose one with --part, such as %s", api.ErrRevocation, f.Key.Name, len(parts), p.Name)
	case p.Best() == nil:
		return records.AnswerID{}, fmt.Errorf("%s: %w", p.Ref, api.ErrUnsolved)
	}
	return records.AnswerID{Name: f.Key.Name, Part: p.Name, Hash: p.Best().Hash}, nil
}

// FollowRevocations updates the bests of a game's files, and lists those whose answers
// have changed. If it is cut off, the next start completes it.
func (b *Bests) FollowRevocations(ctx context.Context, game string) ([]api.Rescored, error) {
	all := []api.Rescored{}
	for _, f := range b.Files() {
		if f.Key.Game != game {
			continue
		}
		err := b.change(ctx, f.Key, func(w *writer) error {
			rescored, err := b.followRevocations(ctx, w)
			if rescored != nil {
				all = append(all, *rescored)
			}
			return err
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// followRevocations returns nil if no answer of the file has changed.
func (b *Bests) followRevocations(ctx context.Context, w *writer) (*api.Rescored, error) {
	f := w.current.Load()
	rescored := &api.Rescored{Name: f.Key.Name, Before: f.ShownScore()}
	var parts []*Part
	var changes []records.Change
	for _, p := range f.Parts {
		rescored.Answers += len(p.Ledger.Entries())
		next, err := b.upToDate(ctx, f, p)
		if err != nil {
			return nil, err
		}
		if next == p {
			continue
		}
		parts = append(parts, next)
		changes = append(changes, records.PutLedger(p.Ref, p.Ledger, next.Ledger)...)
		rescored.Rejected += len(p.RevokedIn(next))
		if p.Best() != nil && (next.Best() == nil || next.Best().Hash != p.Best().Hash) {
			rescored.Replaced++
		}
	}
	// Even with the same answers, the search may hold members of a revoked build.
	next := f.withParts(parts...)
	err := b.publish(ctx, w, Event{Cause: Revoked, File: next}, func() error { return b.store.Write(ctx, changes...) })
	if err != nil || len(parts) == 0 {
		return nil, err
	}
	rescored.Score = next.ShownScore()
	return rescored, nil
}

// RevokedIn lists the part's valid answers that are revoked in a later snapshot of it.
func (p *Part) RevokedIn(later *Part) []records.Entry {
	return slices.DeleteFunc(p.Ledger.Ranking(), func(e records.Entry) bool {
		now, _ := later.Ledger.Find(e.Hash)
		return !now.Revoked()
	})
}
