package dispatch

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

const (
	// pendingAfter is how long a worker's claim waits before the reply is "pending".
	pendingAfter = time.Second
	// ticketLife is how long a receipt waits for its worker to ask again.
	ticketLife = time.Minute
)

// A ticket is a claim whose worker was told "pending".
type ticket struct {
	// done is closed once receipt and err are set.
	done    chan struct{}
	receipt wire.Receipt
	err     error
}

// claimFrom takes a worker's claim. The judging goes on in the background, until ctx ends.
func (d *Dispatcher) claimFrom(ctx context.Context, sender string, claim wire.Claim, background *sync.WaitGroup) (wire.Receipt, error) {
	if claim.Ticket != "" {
		return d.redeem(claim.Ticket)
	}
	t := &ticket{done: make(chan struct{})}
	background.Go(func() {
		defer close(t.done)
		t.receipt, t.err = d.settle(ctx, &sender, claim)
	})
	select {
	case <-t.done:
		return t.receipt, t.err
	case <-time.After(pendingAfter):
	}
	id := rand.Text()
	d.with(func(s *state) { s.tickets[id] = t })
	background.Go(func() {
		<-t.done
		time.AfterFunc(ticketLife, func() { d.with(func(s *state) { delete(s.tickets, id) }) })
	})
	return wire.Receipt{Pending: true, Ticket: id}, nil
}

// redeem does not wait, so that a worker with a hung judge's claims still sends its others.
func (d *Dispatcher) redeem(id string) (wire.Receipt, error) {
	var t *ticket
	d.with(func(s *state) { t = s.tickets[id] })
	if t == nil {
		return wire.Receipt{Pending: true}, nil
	}
	select {
	case <-t.done:
		d.with(func(s *state) { delete(s.tickets, id) })
		return t.receipt, t.err
	default:
		return wire.Receipt{Pending: true, Ticket: id}, nil
	}
}

// Claim takes a claim from an outbox in the data folder, and returns once it is stored, beaten or found invalid.
func (d *Dispatcher) Claim(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
	return d.settle(ctx, nil, claim)
}

// settle offers a claim to bests, and counts the verdict for its worker or its solver.
// sender is the address that it came from, or nil.
func (d *Dispatcher) settle(ctx context.Context, sender *string, claim wire.Claim) (wire.Receipt, error) {
	if !d.registry.State().IsOwnFarm(claim.Farm) {
		return wire.Receipt{}, nil
	}
	var offer bests.Offer
	var finder *worker
	var j *runningJob
	d.with(func(s *state) {
		if sender != nil {
			finder, j = s.identify(*sender, &claim)
		}
		offer = s.offerOf(claim, j)
	})
	result, err := d.bests.Offer(ctx, offer)
	switch {
	case claim.Output != nil:
		d.with(func(s *state) { s.takeOutput(j, claim, result) })
	case err == nil && finder != nil && !claim.Acknowledged && !result.Late && len(result.Verdicts) > 0:
		d.noteVerdict(finder, claim, result.Verdicts[0])
	}
	if err != nil {
		return wire.Receipt{}, err
	}
	return d.bests.Receipt(ctx, offer, result)
}

// identify returns the worker that found a claim's answer, if that is its sender, and the job of a solver's output.
// An outbox may hold the claims of a worker that has gone, but no claim may name another that is still here.
func (s *state) identify(sender string, claim *wire.Claim) (finder *worker, j *runningJob) {
	w := s.senders[sender]
	if named := s.workers[claim.Origin.Worker]; named != nil && named != w {
		claim.Origin.Worker = ""
		if w != nil {
			claim.Origin.Worker = w.id
		}
	}
	if w == nil {
		return nil, nil
	}
	if claim.Output != nil {
		j = w.jobs[claim.Output.Job]
		if waiting := s.awaitingVerdicts[claim.Output.Job]; waiting != nil && waiting.worker == w {
			j = waiting
		}
	}
	if j != nil && j.run == nil {
		j = nil
	}
	if j != nil {
		j.outputs.pending++
	}
	if claim.Origin.Worker != w.id {
		return nil, j
	}
	return w, j
}

// offerOf takes the job that wrote a solver's output, if that is known.
func (s *state) offerOf(claim wire.Claim, j *runningJob) bests.Offer {
	offer := bests.Offer{Sender: bests.FromWorker, Problem: claim.Problem, Data: claim.Answer, Origin: claim.Origin, Acknowledged: claim.Acknowledged}
	if claim.Output == nil {
		offer.Claimed = &claim.Score
		return offer
	}
	if f := s.files[records.KeyOf(claim.Problem)]; f != nil {
		_, multipart := f.snapshot.Game.(games.Multipart)
		offer.Submission = multipart && claim.Output.Submission
	}
	if j != nil && !j.takenOver {
		offer.MayBeRevokedStart = (j.outputs.start != 0 || j.run.plan.Parent.ID() != 0) && j.began.Before(j.problem.file.revoked)
		return offer
	}
	// After a restart, or once the run has ended, nobody knows when it began.
	starts := func(b *solverBuild) bool {
		return b.solver.Name == claim.Origin.Strategy && (b.starts || b.traits.Parent)
	}
	offer.MayBeRevokedStart = claim.Origin.Ancestor != "" || slices.ContainsFunc(s.builds[claim.Problem.Game], starts)
	return offer
}

// noteVerdict compares a worker's claim with the judge's verdict.
func (d *Dispatcher) noteVerdict(w *worker, claim wire.Claim, verdict bests.Verdict) {
	v, current := d.viewOf(claim.Problem)
	switch {
	case !current || verdict.JudgeFailed() || verdict.Revoked():
	case !verdict.Valid():
		d.log.Warn("a worker's answer is invalid", "problem", claim.Problem.String(), "worker", w.id, "fault", verdict.Fault)
		d.with(func(s *state) { s.blameForInvalid(w, v.problem, claim.Origin.Seed, time.Now()) })
		// Its members would lead the other workers to the same answer.
		if v.problem.search.drop(func(m population.Member) bool { return m.Origin.Worker == w.id && v.unconfirmed(m) }) {
			v.problem.search.forgetPlans(v)
			d.markUnsaved(v.problem)
		}
	default:
		misscored := !search.Agrees(claim.Origin.Strategy, claim.Score, verdict.Score)
		if misscored {
			v.problem.search.capCurves(v)
			d.log.Warn("the judge disagrees with the search", "problem", claim.Problem.String(), "worker", w.id, "claimed", claim.Score, "judged", verdict.Score)
		}
		d.with(func(*state) {
			v.problem.stats.NoteVerdict(verdict.Took)
			w.invalid = nil
			if misscored {
				w.counts.MisscoredAnswers++
			}
		})
	}
}

// Needs tells a worker what to do with the answers that it holds.
func (d *Dispatcher) Needs(ctx context.Context, inventory wire.Inventory) (needs wire.Needs, err error) {
	needs.Answers = make([]wire.Need, len(inventory.Answers))
	for i, answer := range inventory.Answers {
		if needs.Answers[i], err = d.bests.Need(ctx, answer); err != nil {
			return wire.Needs{}, err
		}
	}
	return needs, nil
}
