package dispatch

import (
	"math"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/population"
)

// problemsFor counts the problems whose strategies a group of workers could run now.
func (s *state) problemsFor(g *workerGroup) int {
	return s.problemQueue.Count(func(game string) bool { return s.plays(g, game) })
}

// nextStrategy returns the problem and the strategy that are due on a group of workers, or nil.
func (s *state) nextStrategy(g *workerGroup) (*problem, *schedule.Strategy) {
	next := s.problemQueue.Next(func(game string) bool { return s.plays(g, game) })
	if next == nil {
		return nil, nil
	}
	return s.problems[next], next.NextStrategy()
}

// tunerSteps bounds job.steps for a tuner. Its steps are whole trials, and it learns nothing until a job reports.
const tunerSteps = 16

func (s *state) startStrategy(w *worker, p *problem, strategy *schedule.Strategy, now time.Time) *outgoing {
	job := s.newJob(p, population.Origin{Strategy: strategy.Kind.Name}, 1)
	job.Package = s.rulesPackage(p.ref.Game)
	job.Tuning = p.file.tuning
	job.TimeIsCPU = s.run.plan.CPU > 0
	if strategy.Kind.IsTuner() {
		job.Tuning.Job.Steps = min(job.Tuning.Job.Steps, tunerSteps)
	}
	return s.giveRound(s.track(job, w, p, nil, now), strategy)
}

// rulesPackage is the hash of the package that defines a game, or "" if the game is compiled in.
func (s *state) rulesPackage(game string) string {
	if s.inForce.PushedRules(game) == nil {
		return ""
	}
	return s.inForce.PackageHash(game)
}

// giveRound finds the budget of a job's next round, and charges the problem for its usual length.
// Under a budget in steps, job.steps stand for job.time.
func (s *state) giveRound(j *runningJob, strategy *schedule.Strategy) *outgoing {
	p := j.problem
	limits := j.job.Tuning.Job
	supply := schedule.Supply{
		Slots: s.slots, Problems: s.problemsFor(j.worker.group), Portion: s.problemQueue.Portion(&p.stats),
		Independent: !j.job.Tuning.Population.Exchange,
	}
	if r := s.run; r.plan.Steps > 0 {
		supply.InSteps = true
		supply.Whole = timeOfSteps(r.plan.Steps, limits) / time.Duration(s.slots)
		supply.Left = timeOfSteps(r.stepsLeft, limits) / time.Duration(s.slots)
	} else {
		supply.Least = s.load.Least(limits, s.slots)
		supply.Whole, supply.Left = r.slotTime(s.slots)
	}
	o := &outgoing{running: j, address: j.worker.address, worker: j.worker.id, island: j.island, strategy: strategy.Kind, views: []view{p.view()}}
	o.budget = p.stats.Budget(strategy, limits, supply)
	s.problemQueue.Charge(&p.stats, strategy, o.budget.Round)
	o.job = j.job
	o.job.VerdictTime = p.stats.VerdictTime()
	s.setLength(o, o.budget.Round)
	s.review(p)
	return o
}

func timeOfSteps(steps int64, limits configs.Job) time.Duration {
	const forever = 1 << 60
	return time.Duration(max(1<<10, min(forever, float64(steps)*float64(limits.Time)/float64(limits.Steps))))
}

// setLength gives a round its budget, in place of any that it had.
func (s *state) setLength(o *outgoing, length time.Duration) {
	if r := s.run; r != nil && r.plan.Steps > 0 {
		limits := o.job.Tuning.Job
		r.stepsLeft += o.job.Steps
		steps := math.Round(float64(length) * float64(limits.Steps) / float64(limits.Time))
		o.job.Steps = max(1, min(r.stepsLeft, int64(min(steps, math.MaxInt64/2))))
		r.stepsLeft -= o.job.Steps
	} else {
		o.job.Time = length
	}
	o.running.length = length
	o.running.job = o.job
}

// confirm makes a round that has been planned the running one. Its planner may have chosen another length.
func (s *state) confirm(o *outgoing) {
	o.running.job = o.job
	p := o.running.problem
	if strategy := p.stats.Strategy(o.strategy.Name); strategy != nil && o.length != o.budget.Round {
		s.setLength(o, o.length)
		s.problemQueue.Correct(&p.stats, strategy, o.length-o.budget.Round)
	}
}

// nextRound keeps a job going if a new job for its slot would have the same problem, strategy
// and settings. So a round gets the same time and parents as a new job would. It returns nil if the job is to end.
func (s *state) nextRound(j *runningJob, now time.Time) *outgoing {
	w := j.worker
	p := j.problem
	// A job in steps is one round, so that it can be sent again as it was.
	if s.run == nil || s.run.plan.Steps > 0 || s.run.spent() || !s.wants(p.file) || j.takenOver || s.outdated(j) {
		return nil
	}
	// Only fillSlots can tell whether a solver is to have the slot.
	if !w.takesJobs() || w.freeSlots() < 0 || s.solversFor(w.group) > 0 {
		return nil
	}
	if j.job.Origin.Config != s.inForce.Config.Revision() || j.job.Package != s.rulesPackage(p.ref.Game) {
		return nil
	}
	next, strategy := s.nextStrategy(w.group)
	if next != p || strategy.Kind.Name != j.job.Origin.Strategy {
		return nil
	}
	j.began = now
	j.job.Best = p.bestScore()
	return s.giveRound(j, strategy)
}
