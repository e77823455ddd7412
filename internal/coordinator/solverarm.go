package coordinator

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/population"
	"github.com/evofarm/evofarm/internal/search"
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

// A solverBuild is a solver of the package in force.
type solverBuild struct {
	plugin.Solver
	pushed *plugin.Package
	build  string
	// version also covers the assets and the threads, which may change its answers too.
	version string
	// These tell which placeholders it has.
	seeded, starts, timed, parted bool
}

// solversOf lists the solvers that may have jobs under a strategy setting.
func (c *Coordinator) solversOf(game, setting string) []solverBuild {
	pushed := c.pushed(game)
	if pushed == nil {
		return nil
	}
	var builds []solverBuild
	for _, s := range pushed.Manifest.Solvers {
		if build := pushed.Build(s); (setting == autoStrategy || setting == s.Name) && !c.revoked(game, build) {
			builds = append(builds, solverBuild{
				Solver: s, pushed: pushed, build: build, version: fmt.Sprint(build, " ", pushed.Rules(), " ", s.Threads),
				seeded: s.Uses(plugin.Seed), starts: s.Uses(plugin.Start), timed: solver.Timed(s), parted: s.Uses(plugin.Part),
			})
		}
	}
	return builds
}

const autoStrategy = "auto"

// checkStrategy refuses a setting that names neither a strategy nor a solver in force.
func (c *Coordinator) checkStrategy(setting string) error {
	names := search.Names()
	for _, game := range c.games().Infos() {
		if pushed := c.pushed(game.Name); pushed != nil {
			for _, s := range pushed.Manifest.Solvers {
				names = append(names, s.Name)
			}
		}
	}
	if slices.Contains(names, setting) {
		return nil
	}
	return fmt.Errorf("strategy: %q is not one of %s; correct it, or push its solver", setting, strings.Join(names, ", "))
}

func (s solverBuild) made(origin population.Origin) bool {
	return s.Name == origin.Strategy && s.build == origin.Build
}

// getsWholeFile reports whether a solver reads the file as the user gave it, and not a piece that a split command made.
func (s solverBuild) getsWholeFile() bool { return s.pushed.Manifest.Split == nil }

// enrolSolvers gives a problem its solvers, which keep what they have earned. It reports whether any is new.
func (c *Coordinator) enrolSolvers(p *problem, setting string) (fresh bool) {
	var arms []*solverArm
	for _, build := range c.solversOf(p.ref.Game, setting) {
		parts := []*problem{p}
		if build.getsWholeFile() && !build.parted {
			parts = c.files[fileKeyOf(p.ref)].problems
		}
		arm := parts[0].account.solver(population.Origin{Strategy: build.Name, Build: build.build})
		if arm == nil {
			arm, fresh = &solverArm{}, true
		}
		arm.solverBuild, arm.parts = build, parts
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

// A pastRun is the latest good run of a solver that takes no seed.
type pastRun struct {
	Version string
	Start   uint64
	// Time is what it had, or 0 if more would have changed nothing.
	Time time.Duration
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
