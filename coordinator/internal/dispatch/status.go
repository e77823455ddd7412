package dispatch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

// Activity is the search on one file, summed over its parts.
type Activity struct {
	// Rest says why the file gets no jobs, if that is so.
	Rest                   api.Rest
	PartsSetAside, Members int
	Failures               []api.Failure
	Parents                int64
	// ToGain is nil if the file has no known score.
	ToGain *float64
	// Total is the work of all strategies.
	Total api.Work
	// Work is by strategy, and the others by event. They are the caller's own, and never nil.
	Work               map[string]api.Work
	Copies, ParentsMet map[string]int64
}

// Activity has no counts for a file that the Dispatcher has not been told of yet.
func (d *Dispatcher) Activity(key records.FileKey) Activity {
	activity := Activity{Work: map[string]api.Work{}, Copies: map[string]int64{}, ParentsMet: map[string]int64{}}
	var problems []*problem
	d.with(func(s *state) {
		f := s.files[key]
		if f == nil {
			return
		}
		problems = f.problems
		activity.Rest = s.fullRest(f)
		activity.ToGain = f.pointsToGain()
		for _, p := range problems {
			activity.Failures = append(activity.Failures, p.latestFailures()...)
			if p.setAside() {
				activity.PartsSetAside++
			}
		}
	})
	for _, p := range problems {
		p.search.addTo(&activity)
	}
	return activity
}

func (s *searchState) addTo(activity *Activity) {
	s.mu.Lock()
	defer s.mu.Unlock()
	activity.Members += len(s.learnt.Members)
	activity.Parents += s.learnt.Parents
	// In a fixed order, or the last digits of the sum would change from call to call.
	for _, strategy := range slices.Sorted(maps.Keys(s.learnt.Work)) {
		activity.Work[strategy] = activity.Work[strategy].Plus(s.learnt.Work[strategy])
		activity.Total = activity.Total.Plus(s.learnt.Work[strategy])
	}
	for event, copies := range s.learnt.Copies {
		activity.Copies[event] += copies
	}
	for event, parents := range s.learnt.ParentsMet {
		activity.ParentsMet[event] += parents
	}
}

// Workforce is a farm's workers and what they do, at one moment.
type Workforce struct {
	// Workers are in order of ID, and never nil.
	Workers []api.WorkerStatus
	Threads int
	Jobs    api.JobCounts
	Solvers []api.SolverStatus
	// Stalled is as Dispatcher.Stalled.
	Stalled string
}

// Workforce lists the workers and the solvers, and counts the jobs.
func (d *Dispatcher) Workforce() Workforce {
	workforce := Workforce{Workers: []api.WorkerStatus{}, Stalled: d.Stalled()}
	d.with(func(s *state) {
		workforce.Jobs = api.JobCounts{Running: len(s.jobs), Done: s.done, Failed: s.failed, Lost: s.lost}
		for _, w := range s.workers {
			workforce.Workers = append(workforce.Workers, w.status())
			workforce.Threads += w.slots()
		}
		for _, b := range s.buildsInUse() {
			status := b.status
			if len(s.groups) > 0 && !slices.ContainsFunc(s.groups, func(g *workerGroup) bool { return g.runs(b) }) {
				status.Note = b.need()
			}
			workforce.Solvers = append(workforce.Solvers, status)
		}
	})
	slices.SortFunc(workforce.Workers, func(a, b api.WorkerStatus) int { return cmp.Compare(a.ID, b.ID) })
	return workforce
}

// StepsDone counts the steps since New. Unlike a problem's count, it outlasts a new revision.
func (d *Dispatcher) StepsDone() (steps int64) {
	d.with(func(s *state) { steps = s.stepsDone })
	return steps
}

// Stalled says why no job can run at all, while Serve is running. It names no problem, worker or address.
func (d *Dispatcher) Stalled() (cause string) {
	var linkFault func() error
	d.with(func(s *state) {
		if s.conn != nil {
			linkFault = s.conn.Fault
			cause = s.stalled()
		}
	})
	if linkFault != nil && linkFault() != nil {
		return "the coordinator is not connected to NATS"
	}
	return cause
}

func (s *state) stalled() string {
	switch {
	case len(s.workers) == 0:
		return "no worker is connected"
	case s.run != nil && s.run.sendFailed:
		return "jobs cannot be sent over NATS; the coordinator's log says why"
	case len(s.files) == 0:
		return "the farm has no problem; give it one with add"
	case s.slots == 0:
		return noFitWorker
	case s.run == nil || s.solverSlots > 0 || len(s.awaitingVerdicts) > 0:
		return ""
	case s.demand.priority == 0:
		return "no work is left; the notes in status give the reasons"
	case !slices.ContainsFunc(s.groups, func(g *workerGroup) bool { return g.working > 0 && s.hasWorkFor(g) }):
		return noFitWorker
	}
	return ""
}

const noFitWorker = "every worker is incompatible or sidelined; the list of workers gives the reasons"
