package dispatch

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// A failureRule says when one kind of fault gets a worker sidelined.
type failureRule struct {
	// inARow is how many jobs it takes.
	inARow int
	// When minWorkers workers, or most, trip over one problem, the fault is the
	// game's. To blame them for it would stop the farm.
	minWorkers int
	what       string
}

var (
	invalidAnswers = failureRule{inARow: 5, minWorkers: math.MaxInt, what: "gave invalid answers"}
	// A broken worker is caught before it gets a strategy set aside. Failing is
	// quick, so a broken problem must be recognised from a few workers.
	failedJobs = failureRule{inARow: failureLimit, minWorkers: 3, what: "failed"}
)

const (
	// Faults expire, so that a worker gets another chance without anyone's help.
	faultLife = 10 * time.Minute
	maxFaults = 20
)

// A fault is a job that went wrong in a worker's hands.
type fault struct {
	problem *problem
	seed    uint64
	at      time.Time
}

// faults are the latest of one kind, since the worker last got that kind of thing right.
type faults []fault

func (f faults) isRecent(now time.Time) bool {
	return len(f) > 0 && now.Sub(f[len(f)-1].at) <= faultLife
}

// with counts a job once, however many answers it sent.
func (f faults) with(added fault) faults {
	if slices.ContainsFunc(f, func(earlier fault) bool { return earlier.problem == added.problem && earlier.seed == added.seed }) {
		return f
	}
	return append(f[max(0, len(f)+1-maxFaults):], added)
}

func (s *state) blameForFailure(j *runningJob, now time.Time) {
	w := j.worker
	w.counts.FailedJobs++
	w.failed = w.failed.with(fault{j.problem, j.job.Origin.Seed, now})
	s.noteFault(w, j.problem, now)
}

func (s *state) blameForInvalid(w *worker, p *problem, seed uint64, now time.Time) {
	w.counts.InvalidAnswers++
	w.invalid = w.invalid.with(fault{p, seed, now})
	s.noteFault(w, p, now)
}

// noteFault may sideline the worker, or show that others were sidelined for the problem's fault.
func (s *state) noteFault(w *worker, p *problem, now time.Time) {
	if p.lastFaults == nil {
		p.lastFaults = map[string]time.Time{}
	}
	maps.DeleteFunc(p.lastFaults, func(_ string, at time.Time) bool { return now.Sub(at) > faultLife })
	p.lastFaults[w.id] = now
	for other := range s.sidelined {
		s.reviewHealth(other, now)
	}
	s.reviewHealth(w, now)
}

// reviewHealth sidelines a worker, or lets it back in.
func (s *state) reviewHealth(w *worker, now time.Time) {
	reason := cmp.Or(s.reasonToSideline(invalidAnswers, w.invalid, now), s.reasonToSideline(failedJobs, w.failed, now))
	before := w.sidelined
	if w.place == nil || reason == before {
		return
	}
	w.sidelined = reason
	s.wake()
	if reason == "" {
		s.log.Info("worker is no longer sidelined", "worker", w.id)
		delete(s.sidelined, w)
		s.countWorking(w, 1)
		w.listAsFree()
	} else if before == "" {
		s.log.Warn("worker is sidelined, so the farm holds jobs back from it", "worker", w.id, "reason", reason)
		s.sidelined[w] = true
		s.countWorking(w, -1)
		s.forgetFailuresOf(w)
	}
}

// reasonToSideline is empty unless enough of some faults are recent, and the worker's own.
func (s *state) reasonToSideline(rule failureRule, recorded faults, now time.Time) string {
	if len(recorded) < rule.inARow {
		return ""
	}
	counted := 0
	for _, f := range recorded {
		if now.Sub(f.at) <= faultLife && !s.failsForOthers(f.problem, rule.minWorkers) {
			counted++
		}
	}
	if counted < rule.inARow {
		return ""
	}
	return fmt.Sprintf("%d of its jobs in a row %s", rule.inARow, rule.what)
}

// failsForOthers reports whether enough of the workers that can play a problem have had a fault on it.
func (s *state) failsForOthers(p *problem, minWorkers int) bool {
	if len(p.lastFaults) >= minWorkers {
		return true
	}
	able := 0
	for _, g := range s.groups {
		if s.plays(g, p.ref.Game) {
			able += len(g.workers)
		}
	}
	faulty := 0
	for id := range p.lastFaults {
		if w := s.workers[id]; w != nil && s.plays(w.group, p.ref.Game) {
			faulty++
		}
	}
	return 2*faulty > able
}
