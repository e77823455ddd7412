package coordinator

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// Status describes the farm. It never fails; it has the form of the other
// requests so that a remote farm can stand in for this one.
func (c *Coordinator) Status(context.Context) (Status, error) {
	status := Status{Farm: c.id, Problems: []ProblemStatus{}, Config: c.configStatus(), StoreStatus: c.StoreStatus()}
	for _, f := range c.sortedFiles() {
		problem := c.statusOf(f)
		status.Problems = append(status.Problems, problem)
		status.Steps += problem.Steps
	}
	labour := c.labour()
	status.WorkerList = labour.workers
	status.Workers = len(labour.workers)
	status.Threads = labour.threads
	status.Jobs = labour.jobs
	status.Solvers = labour.solvers
	status.Stalled = c.Stalled()
	return status, nil
}

// labour is a farm's workers and what they do, at one moment.
type labour struct {
	// workers are in order of ID, and never nil.
	workers []WorkerStatus
	threads int
	jobs    JobCounts
	solvers []SolverStatus
}

func (c *Coordinator) labour() labour {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := labour{workers: make([]WorkerStatus, 0, len(c.workers)), jobs: c.jobCounts, solvers: c.solverStatuses()}
	for _, id := range slices.Sorted(maps.Keys(c.workers)) {
		l.workers = append(l.workers, c.workers[id].status())
		l.threads += c.workers[id].hello.Threads
	}
	l.jobs.Running = len(c.jobs)
	return l
}

// StepsDone counts the steps since Open. Unlike a problem's count, it outlasts a new revision.
func (c *Coordinator) StepsDone() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stepsDone
}

func (c *Coordinator) statusOf(f *problemFile) ProblemStatus {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := ProblemStatus{
		Name:       f.key.name,
		Game:       f.key.game,
		Revision:   f.record.current().ID,
		Parts:      len(f.problems),
		Rest:       cmp.Or(f.rest, f.obstacle()),
		Copies:     map[string]int64{},
		ParentsMet: map[string]int64{},
		Strategies: map[string]Work{},
	}
	status.Resting = status.Rest != ""
	if known, listed := c.knownScore(f); listed {
		status.Known = &known
	}
	for _, p := range f.problems {
		status.add(p.learnt)
		status.Failures = append(status.Failures, p.failures()...)
		if p.setAside() {
			status.PartsSetAside++
		}
		if p.best == nil {
			if p.ref.Part != "" {
				status.UnsolvedParts = append(status.UnsolvedParts, p.ref.Part)
			}
			continue
		}
		status.Solved++
		if p.best.Judged.After(status.Improved) {
			status.Origin = p.best.Origin
			status.Improved = p.best.Judged
		}
		if len(f.problems) == 1 {
			status.Outcome = p.best.Outcome
		}
	}
	status.Score = number(f.sheet.Info, f.score())
	return status
}

func (s *ProblemStatus) add(learnt populationRecord) {
	s.Members += len(learnt.Members)
	s.Parents += learnt.Parents
	// In a fixed order, or the last digits of the sum would change from call to call.
	for _, strategy := range slices.Sorted(maps.Keys(learnt.Work)) {
		work := learnt.Work[strategy]
		s.Steps += work.Steps
		s.CPUSeconds += work.CPUSeconds
		s.Strategies[strategy] = s.Strategies[strategy].Plus(work)
	}
	for event, copies := range learnt.Copies {
		s.Copies[event] += copies
	}
	for event, parents := range learnt.ParentsMet {
		s.ParentsMet[event] += parents
	}
}

// score combines the bests of the file's parts. The caller holds Coordinator.mu.
func (f *problemFile) score() *int64 {
	scores := map[string]int64{}
	for _, p := range f.problems {
		if p.best != nil {
			scores[p.ref.Part] = p.best.Score
		}
	}
	return f.sheet.Combine(scores)
}
