package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/population"
)

// followFile takes every change to a file or its answers. The events of one file come one at a time.
func (d *Dispatcher) followFile(ctx context.Context, event bests.Event) {
	defer d.updatePointsToGain(event.File.Key)
	if event.Before == nil || event.Cause == bests.Revised || event.Before.Revision() != event.File.Revision() {
		d.openRevision(ctx, event)
		return
	}
	var f *file
	var tuning configs.Tuning
	d.with(func(s *state) {
		f = s.files[event.File.Key]
		tuning = f.tuning
	})
	// The members go in first, so that any job that is to beat a best can also build on it.
	var origins []population.Origin
	for answer := range event.Answers {
		if !answer.Valid() {
			continue
		}
		v := view{problem: f.byPart[answer.Part], part: event.File.Part(answer.Part), tuning: tuning}
		// Without exchange, a job's find reaches only its own island, in its report.
		if tuning.Population.Exchange || !isFromStrategy(answer.Origin) {
			members := d.adopt(v, answer.Entry, answer.Data)
			if event.Cause == bests.Offered && answer.Origin.Strategy == api.ImportStrategy && !event.Before.Part(answer.Part).Ledger.Has(answer.Hash) {
				d.giveTrial(v, answer, members)
			}
		}
		if earlier, _ := event.Before.Part(answer.Part).Ledger.Find(answer.Hash); earlier.JudgeFailed() {
			origins = append(origins, answer.Origin)
		}
	}
	if event.Cause == bests.Offered {
		gains := d.countGains(f, event)
		d.with(func(s *state) { s.takeAnswers(f, event.File, gains, origins) })
		return
	}
	d.with(func(s *state) { s.takeChange(f, event, time.Now()) })
	if event.Cause != bests.Added && event.Cause != bests.Updated {
		for _, part := range event.File.Parts {
			d.followBest(ctx, event.File, view{problem: f.byPart[part.Name], part: part, tuning: tuning})
		}
	}
}

// openRevision starts the search on a revision, from its stored populations or else from its answers.
func (d *Dispatcher) openRevision(ctx context.Context, event bests.Event) {
	snapshot := event.File
	tuning := d.registry.State().Tuning(snapshot.Key)
	f := &file{snapshot: snapshot, byPart: map[string]*problem{}}
	for _, part := range snapshot.Parts {
		p := &problem{ref: part.Ref, search: newSearchState(part.Ref), file: f, part: part}
		p.stats = schedule.Problem{Game: part.Ref.Game, Name: part.Ref.Name, Part: part.Name, Parts: len(snapshot.Parts)}
		f.problems = append(f.problems, p)
		f.byPart[part.Name] = p
	}
	if event.Cause == bests.Revised {
		d.carryOver(event, f, tuning)
		defer d.eraseOldPopulations(ctx, event, f)
	} else {
		d.readPopulations(ctx, f)
	}
	for answer := range event.Answers {
		v := view{problem: f.byPart[answer.Part], part: snapshot.Part(answer.Part), tuning: tuning}
		if answer.Valid() {
			d.adopt(v, answer.Entry, answer.Data)
		} else if event.Cause == bests.Revised && !answer.Revoked() {
			d.adoptLegalStart(v, answer)
		}
	}
	for _, p := range f.problems {
		d.followBest(ctx, snapshot, view{problem: p, part: p.part, tuning: tuning})
	}
	d.with(func(s *state) { s.addFile(f) })
}

// readPopulations is for a file that the state does not have yet.
func (d *Dispatcher) readPopulations(ctx context.Context, f *file) {
	for _, p := range f.problems {
		stored, found, err := d.store.Population(ctx, p.ref)
		if err != nil {
			p.search.setUnread(true)
			d.log.Warn("cannot read a population, and will try again before it is saved", "problem", p.ref.String(), "error", err)
			d.with(func(s *state) {
				if s.readErr == nil {
					s.readErr = fmt.Errorf("resuming %s: %w", f.snapshot.Key, err)
				}
			})
		}
		if found {
			p.resume(stored)
		}
	}
}

func (p *problem) resume(learnt records.Population) {
	p.bySolvers = learnt.Solvers
	p.worked = len(learnt.Work) > 0
	p.stats.Steps = p.search.replace(learnt)
}

// LoadError returns the first failure to read a stored population, such as one that a later release wrote.
func (d *Dispatcher) LoadError() (err error) {
	d.with(func(s *state) { err = s.readErr })
	return err
}

// followBest makes a population fit its problem's best, after a crash, a revocation or a restore.
func (d *Dispatcher) followBest(ctx context.Context, snapshot *bests.File, v view) {
	d.dropRevokedMembers(v)
	best := v.part.Best()
	if best == nil || snapshot.Unloadable != "" || v.problem.search.hasScore(best.Score) {
		return
	}
	data, err := d.store.Answer(ctx, v.part.Ref, best.Hash)
	if err != nil {
		d.log.Warn("the best cannot join the population", "problem", v.part.Ref.String(), "error", err)
		return
	}
	d.adopt(v, *best, data)
}

// addFile puts a revision in the place of the file's last one.
func (s *state) addFile(f *file) {
	key := f.snapshot.Key
	if old := s.files[key]; old != nil {
		old.replaced = true
		s.resetFailures(old)
		s.reviewFile(old)
		for _, p := range old.problems {
			delete(s.problems, &p.stats)
		}
	}
	s.files[key] = f
	for _, p := range f.problems {
		s.problems[&p.stats] = p
	}
	info := f.snapshot.Loaded.Info
	if earlier, used := s.gamesInUse[key.Game]; !used || earlier.Rules != info.Rules {
		s.gamesInUse[key.Game] = info
		s.gamesVersion++
	}
	f.tuning = s.inForce.Tuning(key)
	f.rest = s.restOf(f)
	s.reviewFile(f)
	s.wake()
}

// setSnapshot takes a later snapshot of the same revision, and returns the problems that have changed.
func (s *state) setSnapshot(f *file, snapshot *bests.File) (changed []*problem) {
	f.snapshot = snapshot
	for _, part := range snapshot.Parts {
		if p := f.byPart[part.Name]; p != nil && p.part != part {
			p.part = part
			changed = append(changed, p)
		}
	}
	for _, p := range changed {
		for _, solver := range p.solvers {
			solver.updateStart()
		}
	}
	s.wake()
	return changed
}

// takeAnswers follows the verdicts on an offer. scoredAtLast are the origins of answers on which the judge had failed.
func (s *state) takeAnswers(f *file, snapshot *bests.File, gains map[*problem]float64, scoredAtLast []population.Origin) {
	changed := s.setSnapshot(f, snapshot)
	for p, points := range gains {
		p.stats.Gain(points*f.tuning.ProblemWeight, p.part.Best().Origin)
		p.worked = true
		s.unsaved[p] = true
	}
	for _, p := range changed {
		for _, origin := range scoredAtLast {
			if solver := p.solver(origin); solver != nil {
				solver.failures = slices.DeleteFunc(solver.failures, func(f failure) bool { return f.shown.Kind == api.JudgeFailed })
			}
		}
		s.review(p)
	}
	if rest := s.restOf(f); rest != f.rest {
		f.rest = rest
		s.reviewFile(f)
	}
}

// takeChange follows any other event that keeps the revision.
func (s *state) takeChange(f *file, event bests.Event, now time.Time) {
	changed := s.setSnapshot(f, event.File)
	switch event.Cause {
	case bests.Added:
		s.resetFailures(f)
	case bests.Loaded, bests.Updated:
		s.startAfresh(f)
	case bests.Revoked:
		if len(changed) > 0 {
			f.revoked = now
		}
		if slices.ContainsFunc(changed, func(p *problem) bool { return s.lostBuild(event.Before.Part(p.ref.Part), p.part) }) {
			// An answer is filed under the first build that found it, so that of a
			// solver that takes no seed may have gone too. It must run once more.
			for _, p := range f.problems {
				p.bySolvers.Runs = nil
				s.unsaved[p] = true
			}
		}
	}
	f.rest = s.restOf(f)
	s.reviewFile(f)
}

// lostBuild reports whether a part has lost an answer to the revocation of its build.
func (s *state) lostBuild(before, after *bests.Part) bool {
	game := s.inForce.Records[after.Ref.Game]
	return slices.ContainsFunc(before.RevokedIn(after), func(e records.Entry) bool { return game.BuildIsRevoked(e.Origin.Build) })
}
