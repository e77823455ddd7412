package coordinator

import (
	"hash/fnv"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/population"
)

// Everything here is guarded by Coordinator.mu.

// A solverArm is one build of an outside solver on one problem, or on all the
// parts of a file if one run answers them all.
type solverArm struct {
	solverBuild
	// parts are those that a run answers. Its jobs are on the first.
	parts []*problem

	ticket ticket
	yield  yield
	// gained is what is not in yield yet, since its run has not ended.
	gained float64
	// spent is the slots' time that its ended runs took, and latest that of the last.
	spent, latest time.Duration
	// failed has the runs that have failed since the last good one of the same worker.
	failed []failedRun
	// proved is set once it has given a valid answer.
	proved bool
	// idle says why it can take no job, as the dispatcher last found.
	idle Rest
}

// enrolSolvers gives a problem its solvers, which keep what they have earned. It reports whether any is new.
func (c *Coordinator) enrolSolvers(p *problem, setting string) (fresh bool) {
	var arms []*solverArm
	for _, build := range c.solversOf(p.ref.Game, setting) {
		parts := []*problem{p}
		if build.getsWholeFile() && !build.parted {
			parts = c.fileOf(p.ref).problems
		}
		arm := parts[0].account.solver(population.Origin{Strategy: build.Name, Build: build.build})
		if arm == nil {
			arm = &solverArm{}
			fresh = true
		}
		arm.solverBuild = build
		arm.parts = parts
		arms = append(arms, arm)
	}
	p.account.solvers = arms
	return fresh
}

// solver returns nil if that build is no longer in force.
func (a *account) solver(origin population.Origin) *solverArm {
	if i := slices.IndexFunc(a.solvers, func(arm *solverArm) bool { return arm.made(origin) }); i >= 0 {
		return a.solvers[i]
	}
	return nil
}

func (a *solverArm) home() *problem { return a.parts[0] }

// start identifies the stored answer that a run would get, and is 0 for none.
func (a *solverArm) start() uint64 {
	if !a.starts || !slices.ContainsFunc(a.parts, func(p *problem) bool { return p.best != nil }) {
		return 0
	}
	digest := fnv.New64a()
	for _, p := range a.parts {
		if p.best != nil {
			digest.Write([]byte(p.best.Hash))
		}
	}
	return digest.Sum64()
}

// wouldRepeat reports whether a run with some time could only find what the last did.
func (a *solverArm) wouldRepeat(offered time.Duration) bool {
	past, ran := a.home().learnt.Runs[a.Name]
	return ran && !a.seeded && past.Version == a.version && past.Start == a.start() && (past.Time == 0 || offered <= past.Time+past.Time/4)
}

// charge notes that a run has ended. As in an account, what is old fades.
func (a *solverArm) charge(length time.Duration) {
	length = max(length, time.Millisecond)
	a.yield.fade(math.Pow(a.spent.Seconds()/(a.spent+length).Seconds(), 2))
	a.yield.points, a.yield.seconds, a.gained = a.yield.points+a.gained, a.yield.seconds+length.Seconds(), 0
	a.spent, a.latest, a.ticket.length = a.spent+length, length, length.Seconds()
}

func (a *solverArm) gain(points float64, origin population.Origin) {
	switch a.Name {
	case origin.Strategy:
		a.gained += points
	case origin.Ancestor:
		a.gained += ancestorCredit * points
	}
}

func (a *solverArm) merit() float64 {
	if a.spent == 0 {
		return 0
	}
	return math.Sqrt((a.yield.points + a.gained) / a.yield.seconds)
}

const (
	// Solvers have trialShare of a problem's time until each has had a run. Then
	// they have plainShare while nothing gains, and up to solversEarn follows the
	// gains, so each side keeps at least a fourteenth.
	trialShare  = 0.5
	plainShare  = 0.3
	solversEarn = 0.75
)

// solversShare is the part of a problem's time that goes to some solvers, and not to its strategies.
func (a *account) solversShare(solvers []*solverArm) float64 {
	var theirs, ours float64
	for _, arm := range solvers {
		if arm.spent == 0 {
			return trialShare
		}
		theirs = max(theirs, arm.merit())
	}
	for i := range a.arms {
		ours = max(ours, math.Sqrt(a.arms[i].yield.rate()))
	}
	if theirs+ours == 0 {
		return plainShare
	}
	earned := solversEarn * a.freshness()
	return (1-earned)*plainShare + earned*theirs/(theirs+ours)
}
