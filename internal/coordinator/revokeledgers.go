package coordinator

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// errRevoked is the fault of a withdrawn answer. It stays among the rejects, so
// that a mistake can be undone. Ledgers and backups know it by this text, which
// must never change.
var errRevoked = errors.New("it was revoked")

func (e entry) withdrawn() bool { return e.Fault == errRevoked.Error() }

// refuses reports whether an answer is revoked, singly or with its build.
func (c *Coordinator) refuses(ref wire.Ref, hash string, origin population.Origin) bool {
	return c.revoked(ref.Game, origin.Build) || slices.Contains(c.library.Load().records[ref.Game].Revoked, answerID{ref.Name, ref.Part, hash})
}

// misfiled reports whether an entry was revoked, or let back in, since it was judged.
func (c *Coordinator) misfiled(ref wire.Ref, e entry) bool {
	return (e.valid() || e.withdrawn()) && e.withdrawn() != c.refuses(ref, e.Hash, e.Origin)
}

// refile brings a stored ledger up to date with the revocations. The caller has the file's turn.
func (c *Coordinator) refile(ctx context.Context, p *problem, stored ledger) (ledger, error) {
	if !slices.ContainsFunc(stored.entries(), func(e entry) bool { return c.misfiled(p.ref, e) }) {
		return stored, nil
	}
	var rest, withdrawn []entry
	for _, e := range distinct(stored.entries()) {
		switch {
		case !c.misfiled(p.ref, e):
			rest = append(rest, e)
		case e.valid():
			withdrawn = append(withdrawn, e)
		default:
			restored, err := c.letBackIn(ctx, p, e)
			if err != nil {
				return ledger{}, err
			}
			rest = append(rest, restored)
		}
	}
	refiled := arranged(rest, p.info.Direction)
	bests := c.retention(p.ref).bests(stored)
	// The best of them goes last, and so is kept longest.
	slices.SortStableFunc(withdrawn, bestFirst(p.info.Direction))
	for _, e := range slices.Backward(withdrawn) {
		reject := entry{Hash: e.Hash, Fault: errRevoked.Error(), Origin: e.Origin, Judged: e.Judged, Size: e.Size, Lesser: !bests[e.Hash]}
		refiled.Rejects = append(refiled.Rejects, reject)
	}
	return refiled, c.store.Write(ctx, put(ledgersTable, ledgerKey(p.ref), refiled))
}

// letBackIn leaves an entry as it is while the judge fails, or the store lacks its answer.
func (c *Coordinator) letBackIn(ctx context.Context, p *problem, e entry) (entry, error) {
	answer, err := c.readAnswer(ctx, p.ref, e)
	if isLost(err) {
		return e, nil
	}
	if err != nil {
		return e, err
	}
	again, err := c.judge(ctx, p, answer, e.Origin)
	if errors.Is(err, errJudge) {
		return e, nil
	}
	again.Judged = e.Judged
	return again.entry, err
}

// followRevocations updates the bests and populations of a game's files.
func (c *Coordinator) followRevocations(ctx context.Context, game string, files []*problemFile) ([]Rescored, error) {
	defer c.announce()
	moves := []Rescored{}
	for _, f := range files {
		if f.key.game != game {
			continue
		}
		err := c.inTurn(ctx, f, func() error {
			move := Rescored{Name: f.key.name, Before: c.statusOf(f).Score}
			changed := false
			for _, p := range f.problems {
				refiled, err := c.followRevocation(ctx, p, &move)
				if err == nil && f.shelved == "" {
					err = c.adoptBest(ctx, p)
				}
				changed = changed || refiled
				if err != nil {
					return err
				}
			}
			f.findings = nil
			move.Score = c.statusOf(f).Score
			if changed {
				moves = append(moves, move)
			}
			return nil
		})
		if err != nil {
			return moves, err
		}
	}
	return moves, c.Save(ctx)
}

// rerunSolvers lets those that take no seed run once more. An answer is filed under
// the first build that found it, so theirs may have gone with a revoked one.
// The caller holds Coordinator.mu.
func (f *problemFile) rerunSolvers() {
	for _, p := range f.problems {
		clear(p.learnt.Runs)
		p.unsaved = true
	}
}

func (c *Coordinator) followRevocation(ctx context.Context, p *problem, move *Rescored) (changed bool, err error) {
	before, err := c.readLedger(ctx, p.ref)
	if err != nil {
		return false, err
	}
	buildWent := false
	for _, e := range distinct(before.entries()) {
		move.Answers++
		if c.misfiled(p.ref, e) {
			changed = true
			if e.valid() {
				move.Rejected++
				buildWent = buildWent || c.revoked(p.ref.Game, e.Origin.Build)
			}
		}
	}
	after, err := c.judgedLedger(ctx, p)
	if err != nil {
		return false, err
	}
	best := after.best()
	if p.best != nil && (best == nil || best.Hash != p.best.Hash) {
		move.Replaced++
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	p.best = best
	p.history = after.History
	c.purge(p)
	if changed {
		p.purged = time.Now()
	}
	f := c.fileOf(p.ref)
	if buildWent {
		f.rerunSolvers()
	}
	c.review(f)
	return changed, nil
}

// purge drops the members that a revoked answer may have left: those of a
// revoked build, and any that claims more than the best. The caller holds
// Coordinator.mu, unless nobody else has the problem yet.
func (c *Coordinator) purge(p *problem) {
	if !c.library.Load().records[p.ref.Game].hasRevocations() {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(p.learnt.Members), func(m population.Member) bool {
		return c.revoked(p.ref.Game, m.Origin.Build) || p.unconfirmed(m)
	})
	if len(kept) < len(p.learnt.Members) {
		p.learnt.Members = kept
		p.unsaved = true
	}
}
