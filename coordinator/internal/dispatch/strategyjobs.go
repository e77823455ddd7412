package dispatch

import (
	"time"

	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/wire"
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
	if strategy.Kind.Optimiser != nil {
		job.Tuning.Job.Steps = min(job.Tuning.Job.Steps, tunerSteps)
	}
	s.giveRound(&job, w, p, strategy)
	return &outgoing{running: s.track(job, w, p, now), address: w.address, job: job, strategy: strategy.Kind, views: []view{p.view()}}
}

// rulesPackage is the hash of the package that defines a game, or "" if the game is compiled in.
func (s *state) rulesPackage(game string) string {
	if s.inForce.PushedRules(game) == nil {
		return ""
	}
	return s.inForce.PackageHash(game)
}

// giveRound sets the budget of a job's next round, and charges the problem for it.
// Under a budget in steps, job.steps stand for job.time.
func (s *state) giveRound(job *wire.Job, w *worker, p *problem, strategy *schedule.Strategy) {
	limits := job.Tuning.Job
	length := p.stats.JobTime(strategy, limits)
	problems := s.problemsFor(w.group)
	if r := s.run; r.plan.Steps > 0 {
		timePerStep := float64(limits.Time) / float64(limits.Steps)
		fairShare := r.plan.Steps / int64(max(problems, s.slots))
		job.Steps = min(r.stepsLeft, max(1, int64(min(float64(length)/timePerStep+0.5, float64(fairShare)))))
		r.stepsLeft -= job.Steps
		length = max(1, time.Duration(float64(job.Steps)*timePerStep))
	} else {
		length = s.load.Stretch(length, limits, s.slots)
		if left, limited := r.timeLeft(s.slots); limited {
			length = p.stats.FitTime(length, left, problems, s.slots)
		}
		job.Time = length
	}
	s.problemQueue.Charge(&p.stats, strategy, length)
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
	s.giveRound(&j.job, w, p, strategy)
	s.review(p)
	return &outgoing{running: j, job: j.job, strategy: strategy.Kind, views: []view{p.view()}}
}
