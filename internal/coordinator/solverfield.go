package coordinator

import (
	"cmp"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// A solverField is the solvers that want time at one moment, and the slots that they could have.
type solverField struct {
	*dispatcher
	// hosts are the workers that allow commands, in order.
	hosts []*workerSlots
	// weights has the solvers that can take a job or have one, with their shares of the farm.
	weights map[*solverArm]float64
	running map[*solverArm]int
	// share is the part of the farm's time that is due to solvers.
	share float64
	// slots are the farm's, of which solvers have held.
	slots, held int
	// untried counts the threads of the solvers that wait for their first run.
	untried int
	// searched has the games on which the strategies have work, and unsearched
	// tells that some problem has had no job from them yet.
	searched   map[string]games.Info
	unsearched bool
}

// survey works out the field, and notes why each of the other solvers is idle.
func (d *dispatcher) survey(active []*problem, workers map[string]*workerSlots) *solverField {
	f := &solverField{dispatcher: d, weights: map[*solverArm]float64{}, running: map[*solverArm]int{}, searched: map[string]games.Info{}}
	for _, w := range workers {
		f.slots += w.slots
		f.held += w.solving
		if w.skills.Commands && w.skills.Wire == wire.Format.Version {
			f.hosts = append(f.hosts, w)
		}
	}
	slices.SortFunc(f.hosts, func(a, b *workerSlots) int { return cmp.Compare(a.worker, b.worker) })
	for _, l := range d.jobs {
		if arm := l.problem.account.solver(l.job.Origin); arm != nil {
			f.running[arm]++
			if host := workers[l.worker]; host != nil {
				host.promised += arm.Megabytes
			}
		}
	}
	var all, theirs float64
	for _, p := range active {
		ours := p.takesStrategies()
		if ours {
			f.searched[p.ref.Game] = p.info
			f.unsearched = f.unsearched || p.account.spent == 0
		}
		share := f.weigh(p, ours)
		theirs += share * p.account.priority
		if ours || share > 0 {
			all += p.account.priority
		}
	}
	f.share = theirs / cmp.Or(all, 1)
	return f
}

// weigh divides the solvers' share of a problem among them, and returns it.
func (f *solverField) weigh(p *problem, withStrategies bool) (share float64) {
	var live []*solverArm
	var merits float64
	for _, arm := range p.account.solvers {
		if arm.home() == p {
			arm.idle = f.idleness(arm)
			if arm.idle == "" && arm.ticket == (ticket{}) {
				f.untried += arm.Threads
			}
		}
		if arm.idle == "" {
			live = append(live, arm)
			merits = merits + arm.merit()
		}
	}
	if len(live) == 0 {
		return 0
	}
	share = 1
	if withStrategies {
		share = p.account.solversShare(live)
	}
	for _, arm := range live {
		f.weights[arm] += share * p.account.priority / float64(len(live))
	}
	return share
}

func (f *solverField) idleness(arm *solverArm) Rest {
	switch {
	case f.plan.Steps > 0:
		return InSteps
	case f.running[arm] > 0:
		return ""
	case arm.wouldRepeat(f.longestRun(arm)):
		return Exhausted
	case !slices.ContainsFunc(f.hosts, arm.runsOn):
		return NoWorker
	case !slices.ContainsFunc(f.hosts, arm.suits):
		return SetAside
	}
	return ""
}

func (a *solverArm) runsOn(w *workerSlots) bool { return barToCommand(w.skills, &a.Command) == "" }
func (a *solverArm) suits(w *workerSlots) bool  { return a.runsOn(w) && !a.barredFrom(w.worker) }

// threadsOn is how many of a worker's slots a solver would take, or 0 if it is
// not to go there. If no worker has enough, it takes the whole of the largest.
func (f *solverField) threadsOn(w *workerSlots, arm *solverArm) int {
	larger := func(other *workerSlots) bool { return other.slots > w.slots && arm.suits(other) }
	if !arm.suits(w) || arm.Threads > w.slots && slices.ContainsFunc(f.hosts, larger) {
		return 0
	}
	return min(arm.Threads, w.slots)
}

// mustWait reports whether a solver is better off without another job just now.
func (f *solverField) mustWait(arm *solverArm) bool {
	if f.running[arm] > 0 && (!arm.seeded || arm.isRetrying()) {
		return true
	}
	if !arm.starts || arm.start() != 0 {
		return false
	}
	// It would like a stored answer, and the others may have one in a moment.
	p := arm.home()
	searching := p.takesStrategies() && len(p.learnt.Work) == 0 && slices.ContainsFunc(f.hosts, func(w *workerSlots) bool { return f.plays(w.skills, p.info) })
	return searching || slices.ContainsFunc(p.account.solvers, func(other *solverArm) bool {
		return !other.starts && other.idle == "" && other.spent == 0 && !f.tooLate(other)
	})
}

// shortestRun is the least time to which a solver's is cut.
const shortestRun = 200 * time.Millisecond

// longestRun is a solver's time, unless the plan ends sooner. Then it is left a moment to write its answer.
func (f *solverField) longestRun(arm *solverArm) time.Duration {
	left, limited := f.timeLeft(max(1, f.slots))
	if !limited {
		return arm.Time
	}
	return min(arm.Time, left-min(left/10, arm.Grace))
}

func (f *solverField) tooLate(arm *solverArm) bool {
	least := shortestRun
	if arm.spent > 0 && arm.Uses(plugin.Seconds) {
		least = time.Second
	}
	return f.longestRun(arm) < min(arm.Time, least)
}

// polishShare is the part of a plan's last stretch that is kept for the strategies to build on a solver's answer.
const polishShare = 0.15

// timeFor gives a solver its own time, unless the plan would then end before the others have had theirs.
func (f *solverField) timeFor(arm *solverArm, threads int) time.Duration {
	longest := f.longestRun(arm)
	left, limited := f.timeLeft(f.slots)
	adapts := arm.timed || arm.Uses(plugin.Checkpoint)
	if !limited || f.tallyOf(arm).needsItsTime || !adapts && f.untried <= f.slots {
		return longest
	}
	part := f.share * float64(f.slots) / float64(max(threads, f.untried))
	if len(f.searched) > 0 {
		part = min(part, 1-polishShare)
	}
	fair := max(shortestRun, time.Duration(min(1, part)*float64(left))).Round(time.Millisecond)
	if arm.Uses(plugin.Seconds) {
		fair = max(time.Second, fair.Truncate(time.Second))
	}
	return min(longest, fair)
}
