package coordinator

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// An offence is a kind of fault for which a worker is sidelined.
type offence struct {
	// strikes is how many jobs in a row it takes.
	strikes int
	// When witnesses workers, or most, trip over one problem, the fault is the
	// game's. To blame them for it would stop the farm.
	witnesses int
	what      string
}

var (
	invalidAnswers = offence{strikes: 5, witnesses: math.MaxInt, what: "gave invalid answers"}
	// A broken worker is caught before it gets a strategy set aside. Failing is
	// quick, so a broken problem must be recognised from a few workers.
	failedJobs = offence{strikes: failureLimit, witnesses: 3, what: "failed"}
)

const (
	// Strikes expire, so a worker gets another chance without anyone's help.
	strikeLife  = 10 * time.Minute
	mostStrikes = 20
)

// A strike is a job that went wrong in a worker's hands.
type strike struct {
	problem *problem
	seed    uint64
	at      time.Time
}

// A streak is the latest strikes since the worker last got that kind of thing right.
type streak []strike

// with counts a job once, however many answers it sent.
func (s streak) with(p *problem, origin population.Origin) streak {
	now := time.Now()
	if p.tripped == nil {
		p.tripped = map[string]time.Time{}
	}
	maps.DeleteFunc(p.tripped, func(_ string, at time.Time) bool { return now.Sub(at) > strikeLife })
	p.tripped[origin.Worker] = now
	if slices.ContainsFunc(s, func(earlier strike) bool { return earlier.problem == p && earlier.seed == origin.Seed }) {
		return s
	}
	return append(s[max(0, len(s)+1-mostStrikes):], strike{p, origin.Seed, now})
}

// noteVerdict compares a claim with the judge's word on it.
func (c *Coordinator) noteVerdict(p *problem, claim wire.Claim, verdict entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	worker := c.workerOrGone(claim.Origin.Worker)
	if !verdict.valid() {
		worker.counts.InvalidAnswers++
		worker.invalid = worker.invalid.with(p, claim.Origin)
		c.log.Warn("a worker's answer is invalid", "problem", p.ref.String(), "worker", claim.Origin.Worker, "fault", verdict.Fault)
		// Its members would lead the other workers to the same answer.
		p.learnt.Members = slices.DeleteFunc(slices.Clone(p.learnt.Members), func(m population.Member) bool {
			return m.Origin.Worker == claim.Origin.Worker && p.unconfirmed(m)
		})
		c.reviewConduct(time.Now())
		return
	}
	worker.invalid = nil
	if verdict.Score != claim.Score {
		worker.counts.MisscoredAnswers++
		c.log.Warn("the judge disagrees with the search", "problem", p.ref.String(), "worker", claim.Origin.Worker,
			"claimed", claim.Score, "judged", verdict.Score)
	}
}

// The caller of each of the following holds Coordinator.mu.

// workerOrGone gives a worker that has left a record that nobody keeps.
func (c *Coordinator) workerOrGone(id string) *workerInfo {
	if worker := c.workers[id]; worker != nil {
		return worker
	}
	return &workerInfo{}
}

func (c *Coordinator) noteFailure(p *problem, origin population.Origin) {
	worker := c.workerOrGone(origin.Worker)
	worker.counts.FailedJobs++
	worker.failed = worker.failed.with(p, origin)
	c.reviewConduct(time.Now())
}

// noteResult counts a job that ended well, and reports whether the worker's scores can be believed.
func (c *Coordinator) noteResult(result wire.Result) (trusted bool) {
	worker := c.workerOrGone(result.Worker)
	worker.counts.Jobs++
	worker.counts.Steps += result.Steps
	worker.counts.CPUSeconds += result.CPU.Seconds()
	worker.failed = nil
	return len(worker.invalid) == 0
}

// reviewConduct sidelines workers, and lets them back in.
func (c *Coordinator) reviewConduct(now time.Time) {
	for id, worker := range c.workers {
		reason := cmp.Or(c.reasonToSideline(invalidAnswers, worker.invalid, now), c.reasonToSideline(failedJobs, worker.failed, now))
		if reason == worker.sidelined {
			continue
		}
		worker.sidelined = reason
		c.wake()
		if reason == "" {
			c.log.Info("worker is no longer sidelined", "worker", id)
			continue
		}
		c.log.Warn("worker is sidelined", "worker", id, "reason", reason)
		for _, f := range c.files {
			for _, p := range f.problems {
				p.disregard(id)
			}
		}
	}
}

// reasonToSideline is empty unless a streak is long enough, and the worker's own fault.
func (c *Coordinator) reasonToSideline(kind offence, strikes streak, now time.Time) string {
	if len(strikes) < kind.strikes {
		return ""
	}
	counted := 0
	for _, s := range strikes {
		if now.Sub(s.at) <= strikeLife && !c.tripsOthers(s.problem, kind.witnesses) {
			counted++
		}
	}
	if counted < kind.strikes {
		return ""
	}
	return fmt.Sprintf("%d of its jobs in a row %s", kind.strikes, kind.what)
}

// tripsOthers reports whether enough of the workers that can play a problem have tripped over it.
func (c *Coordinator) tripsOthers(p *problem, witnesses int) bool {
	able, tripped := 0, 0
	for id, worker := range c.workers {
		if c.plays(worker.hello.Skills, p.info) {
			able++
			if _, ok := p.tripped[id]; ok {
				tripped++
			}
		}
	}
	return 2*tripped > able || len(p.tripped) >= witnesses
}
