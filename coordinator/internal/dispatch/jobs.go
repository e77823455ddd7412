package dispatch

import (
	"crypto/rand"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A runningJob is a job of any kind, from when it is chosen until it ends.
type runningJob struct {
	// job is as of its latest round. If it was taken over, only the header is known.
	job     wire.Job
	worker  *worker
	problem *problem
	// began is when the round did, and heard when the worker last spoke of the job.
	began, heard time.Time
	// length is that of a strategy's round. Under a budget in steps, it stands for them.
	length time.Duration
	// reported counts the rounds whose report has come.
	reported int
	// takenOver means that the job began under another coordinator, or was given up for lost.
	takenOver bool
	// island is 0 unless the problem's slots exchange nothing.
	island int

	// run is nil for a strategy's job. solver is nil too unless the schedule counts the run: a user has not
	// asked for it, and its build was in force at its start.
	run    *solverRun
	solver *solverState
	// megabytes is the memory that the solver may take.
	megabytes int
	outputs   outputs
}

func (s *state) newJob(p *problem, origin population.Origin, threads int) wire.Job {
	origin.Config = s.inForce.Config.Revision()
	header := wire.JobHeader{ID: rand.Text(), Farm: s.inForce.Farm.ID, Problem: p.ref, Origin: origin, Threads: threads}
	return wire.Job{JobHeader: header, Best: p.bestScore()}
}

// track gives a job its slots. r is nil for a strategy's job.
func (s *state) track(job wire.Job, w *worker, p *problem, r *solverRun, now time.Time) *runningJob {
	j := &runningJob{job: job, worker: w, problem: p, began: now, heard: now, run: r}
	if r != nil {
		s.logStart(j)
		if r.request == nil {
			j.solver = p.solver(job.Origin)
		}
		if r.build != nil {
			j.megabytes = r.build.solver.Megabytes
		}
	}
	if j.solver != nil {
		j.outputs.start = j.solver.start
		j.solver.running++
	}
	if !job.ForSolver() && !p.file.tuning.Population.Exchange {
		p.giveIsland(j)
	}
	s.jobs[job.ID] = j
	w.jobs[job.ID] = j
	s.countUse(j, 1)
	s.review(p)
	return j
}

func (s *state) countUse(j *runningJob, sign int) {
	threads := sign * j.job.Threads
	j.problem.jobs += sign
	j.worker.usedSlots += threads
	j.worker.usedMegabytes += sign * j.megabytes
	if j.job.ForSolver() {
		j.worker.solverSlots += threads
		s.solverSlots += threads
	}
	if j.solver != nil {
		j.solver.build.status.Running += sign
	}
}

// untrack frees a job's slots, if it still has them.
func (s *state) untrack(j *runningJob) {
	if s.jobs[j.job.ID] != j {
		return
	}
	delete(s.jobs, j.job.ID)
	delete(j.worker.jobs, j.job.ID)
	s.countUse(j, -1)
	if j.problem.islands[j.island] == j {
		delete(j.problem.islands, j.island)
	}
	if j.solver != nil {
		j.solver.running--
	}
	if s.awaitingVerdicts[j.job.ID] != j {
		s.finishRun(j, api.Stopped, "")
	}
	s.review(j.problem)
	j.worker.listAsFree()
	s.wake()
}

// end is untrack for a job that must not be taken over, although a heartbeat on its way may still list it.
func (s *state) end(j *runningJob) {
	s.untrack(j)
	j.worker.ended.add(j.job.ID)
}

// lose gives up a job of which nothing more was heard.
func (s *state) lose(j *runningJob) {
	const cause = "its worker stopped reporting on it"
	s.finishRun(j, api.RunOutcome(api.Lost), cause)
	s.fail(j, api.Failure{Kind: api.Lost, Error: cause, Reproduce: j.commandLine()})
	s.untrack(j)
}

// followJobs takes the list of jobs in a heartbeat, and returns the IDs of those that are to stop.
func (s *state) followJobs(w *worker, running []wire.JobHeader, now time.Time) (stop []string) {
	w.hasUnknownJobs = false
	for _, header := range running {
		j := w.jobs[header.ID]
		w.hasUnknownJobs = w.hasUnknownJobs || j == nil && s.run == nil
		// A job cannot be taken over while the worker is still fetching it, or before Run has enrolled its solver.
		if j == nil && (header.Problem == wire.Ref{} || s.run == nil) {
			continue
		}
		if j == nil {
			j = s.takeOver(w, header, now)
		}
		if j == nil {
			w.ended.add(header.ID)
		} else {
			j.heard = now
		}
		if j == nil || s.outdated(j) {
			stop = append(stop, header.ID)
		}
	}
	for _, j := range w.jobs {
		switch {
		case now.Sub(j.heard) <= wire.SilenceLimit:
		case j.job.Steps > 0:
			// A different job would change the answers.
			j.heard = now
			s.resend = append(s.resend, j)
			s.wake()
		default:
			s.lose(j)
		}
	}
	return stop
}

// takeOver tracks a job that the state does not know. It returns nil if the job has ended, or is not this farm's.
func (s *state) takeOver(w *worker, header wire.JobHeader, now time.Time) *runningJob {
	p := s.find(header.Problem)
	if p == nil || w.ended.has(header.ID) || s.jobs[header.ID] != nil || !s.inForce.IsOwnFarm(header.Farm) {
		return nil
	}
	header.Threads = max(1, min(header.Threads, w.slots()))
	var r *solverRun
	if header.ForSolver() {
		r = &solverRun{parts: []*problem{p}}
		if v := p.solver(header.Origin); v != nil {
			r.build, r.parts, r.version = v.build, v.parts, v.version()
		}
	}
	j := s.track(wire.Job{JobHeader: header}, w, p, r, now)
	j.takenOver = true
	j.outputs.start = 0
	return j
}

// outdated reports whether a job would not be made any more.
func (s *state) outdated(j *runningJob) bool {
	f := j.problem.file
	switch {
	case j.job.Steps > 0:
		return false // Its budget is counted as spent.
	case f.replaced || j.job.Problem != j.problem.ref:
		return true
	case j.run != nil && (j.run.recalled || s.inForce.Records[j.job.Problem.Game].BuildIsRevoked(j.job.Origin.Build)):
		return true
	case j.run != nil && j.run.request != nil:
		return false
	case f.rest != "":
		return true
	case j.run != nil:
		// A long run is spared a new build, and the changes of settings that do not concern it.
		return !f.allows(j.job.Origin.Strategy)
	case j.takenOver:
		return j.job.Origin.Config != s.inForce.Config.Revision()
	}
	return f.retuned.After(j.began)
}

// recentIDs remembers each ID for at least wire.SilenceLimit.
type recentIDs struct {
	newer, older map[string]bool
	turned       time.Time
}

func (r *recentIDs) add(id string) {
	if r.newer == nil {
		r.newer = map[string]bool{}
	}
	r.newer[id] = true
}

func (r *recentIDs) has(id string) bool { return r.newer[id] || r.older[id] }

func (r *recentIDs) forgetOld(now time.Time) {
	if now.Sub(r.turned) > wire.SilenceLimit {
		*r = recentIDs{older: r.newer, turned: now}
	}
}
