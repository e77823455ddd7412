package coordinator

import (
	"cmp"
	"crypto/rand"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A strategy's job takes a moment and a solver's may take half an hour, so they
// cannot take turns in one rota. The farm's time is first divided between the
// two sides, and the solvers then have a rota of their own.
type solverSchedule struct {
	rota
	// owed is the slots' time, in seconds, that the solvers have had less than their share.
	owed float64
	// drift is how that changes each second, with the jobs that were in hand at settled.
	drift   float64
	settled time.Time
}

// mostOwed bounds, for each slot, what the solvers can save up.
const mostOwed = 30

// placeSolvers makes the jobs that are due to solvers, and takes their slots from the workers.
func (d *dispatcher) placeSolvers(active []*problem, workers map[string]*workerSlots) (leases []*lease) {
	if !slices.ContainsFunc(active, func(p *problem) bool { return len(p.account.solvers) > 0 }) {
		d.solving = solverSchedule{rota: d.solving.rota}
		return nil
	}
	f := d.survey(active, workers)
	s := &d.solving
	now := time.Now()
	s.owed = min(s.owed+s.drift*now.Sub(s.settled).Seconds(), float64(mostOwed*f.slots))
	f.favourGains()
	// The widest go first, so that a solver with many threads waits for one worker only.
	slices.SortStableFunc(f.hosts, func(a, b *workerSlots) int { return cmp.Compare(b.slots-b.solving, a.slots-a.solving) })
	for _, w := range f.hosts {
		leases = append(leases, f.fill(w)...)
	}
	s.settled = now
	s.drift = 0
	if len(f.searched) > 0 {
		s.drift = f.share*float64(f.slots) - float64(f.held)
	}
	return leases
}

// favourGains tilts the solvers' weights as a schedule does the problems'.
func (f *solverField) favourGains() {
	var merits float64
	for arm := range f.weights {
		merits += arm.merit()
	}
	for arm := range f.weights {
		factor := 1 + gainShare*arm.merit()*float64(len(f.weights))/cmp.Or(merits, 1)
		if arm.home().best == nil {
			factor = unsolvedShare
		}
		f.weights[arm] *= factor
	}
}

func (f *solverField) fill(w *workerSlots) (leases []*lease) {
	for w.free > 0 && !f.spent() {
		arm, due := f.next(w)
		if arm == nil {
			break
		}
		threads := f.threadsOn(w, arm)
		if !w.hasMemoryFor(arm) || f.hasOtherWork(w) && !f.admits(arm, threads) {
			break
		}
		if threads > w.free {
			// The slots are kept for it as they come free. Behind other solvers, that
			// may take long, and the strategies have them meanwhile.
			if threads <= w.slots-w.solving {
				w.free = 0
			}
			delete(f.weights, arm)
			break
		}
		length := f.timeFor(arm, threads)
		if arm.wouldRepeat(length) {
			delete(f.weights, arm)
			continue
		}
		f.solving.now = max(f.solving.now, due)
		leases = append(leases, f.newRun(arm, w, threads, length))
	}
	return leases
}

// next returns the solver that is due first on a worker, or nil.
func (f *solverField) next(w *workerSlots) (first *solverArm, firstDue float64) {
	for arm, weight := range f.weights {
		due := arm.ticket.due(weight)
		if (first == nil || due < firstDue || due == firstDue && arm.precedes(first)) && f.threadsOn(w, arm) > 0 && !f.mustWait(arm) && !f.tooLate(arm) {
			first = arm
			firstDue = due
		}
	}
	return first, firstDue
}

// precedes gives every problem its first solver, the quickest, before any has its second.
func (a *solverArm) precedes(other *solverArm) bool {
	if a.Time != other.Time {
		return a.Time < other.Time
	}
	if mine, theirs := slices.Index(a.home().account.solvers, a), slices.Index(other.home().account.solvers, other); mine != theirs {
		return mine < theirs
	}
	return a.home().precedes(other.home())
}

func (f *solverField) hasOtherWork(w *workerSlots) bool {
	for _, game := range f.searched {
		if f.plays(w.skills, game) {
			return true
		}
	}
	return false
}

// admits reports whether the solvers may take some more slots from the strategies.
func (f *solverField) admits(arm *solverArm, threads int) bool {
	last := f.held+threads >= f.slots
	switch {
	case last && f.unsearched:
		return false
	case !f.tallyOf(arm).begun && (!last || arm.Time <= briefRun):
		// Whoever has just pushed a build is waiting to see it run.
		return true
	case f.solving.owed < 0:
		return false
	}
	return f.held == 0 || !last && f.held+threads <= int(math.Ceil(f.share*float64(f.slots)))
}

// briefRun is how long the strategies may go without a slot for a build's very first run.
const briefRun = time.Minute

func (f *solverField) tallyOf(arm *solverArm) *solverTally {
	return f.tally(arm.home().ref.Game, arm.Name, arm.build)
}

func (f *solverField) newRun(arm *solverArm, w *workerSlots, threads int, length time.Duration) *lease {
	p := arm.home()
	job := wire.Job{
		ID: rand.Text(), Problem: p.ref, Package: f.hashOfPackage(arm.pushed), Time: length, Threads: threads,
		Farm: f.ID(), Best: p.bestScore(),
		// Many programs read their seed into 31 bits, and take 0 for none.
		Origin: population.Origin{Strategy: arm.Name, Build: arm.build, Seed: 1 + f.random.Uint64N(math.MaxInt32), Config: f.config().Revision()},
	}
	if arm.starts && p.best != nil {
		job.Origin.Ancestor = p.best.Origin.Strategy
		if job.Origin.Ancestor == arm.Name {
			job.Origin.Ancestor = p.best.Origin.Ancestor
		}
	}
	for _, part := range arm.parts {
		part.moveMarks(time.Now(), f.fileOf(p.ref).retuned)
	}
	// Until the run ends, it is taken to be as long as the last.
	arm.ticket = ticket{f.solving.now, cmp.Or(arm.latest, length*time.Duration(threads)).Seconds()}
	f.running[arm]++
	f.tallyOf(arm).begun = true
	f.held = f.held + threads
	w.solving = w.solving + threads
	w.free = w.free - threads
	w.promised += arm.Megabytes
	return f.lend(job, w.worker, w.address, p, &run{start: arm.start()})
}
