package coordinator

import (
	"crypto/rand"
	"math"
	"runtime"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// newJob makes a job for one of several problems that share some slots.
func (d *dispatcher) newJob(p *problem, problems, slots int) wire.Job {
	tuning := d.tuning(p)
	chosen := p.account.nextArm()
	job := wire.Job{
		ID:      rand.Text(),
		Farm:    d.ID(),
		Problem: p.ref,
		Best:    p.bestScore(),
		Tuning:  tuning,
		Parents: p.drawParents(chosen.strategy, search.Draw{Members: p.learnt.Members, Direction: p.info.Direction, Tuning: tuning, Random: d.random}),
		Origin:  population.Origin{Strategy: chosen.strategy.Name, Seed: d.random.Uint64(), Config: d.config().Revision()},
		Memory:  p.learnt.Memories[chosen.strategy.Name].Data,
	}
	if rules := d.pushedRules(p.ref.Game); rules != nil {
		job.Package = d.hashOfPackage(rules)
	}
	if chosen.strategy.Optimiser != nil {
		job.Tuning.Job.Steps = min(job.Tuning.Job.Steps, learnerSteps)
	}
	p.moveMarks(time.Now(), d.fileOf(p.ref).retuned)
	p.countParents(job.Parents)
	d.schedule.charge(p, chosen, d.setBudget(&job, p.account.jobTime(chosen, tuning.Job), problems, slots))
	return job
}

// bestScore is nil if the problem has no answer. The caller holds Coordinator.mu.
func (p *problem) bestScore() *int64 {
	if p.best == nil {
		return nil
	}
	return &p.best.Score
}

type hashedPackage struct {
	*plugin.Package
	hash string
}

func (d *dispatcher) hashOfPackage(p *plugin.Package) string {
	if d.hashes[p.Manifest.Name].Package != p {
		d.hashes[p.Manifest.Name] = hashedPackage{p, p.Hash()}
	}
	return d.hashes[p.Manifest.Name].hash
}

// learnerSteps bounds job.steps for a strategy that learns. Its steps are whole
// trials, and it learns nothing until a job ends.
const learnerSteps = 16

// In a shorter job, messages would take most of the time.
const shortestJob = 5 * time.Millisecond

// setBudget gives a job the time that it wants, unless another problem would
// then go without. Under a budget in steps, job.steps stand for job.time. It
// returns the time given.
func (d *dispatcher) setBudget(job *wire.Job, wanted time.Duration, problems, slots int) time.Duration {
	if d.plan.Steps > 0 {
		timePerStep := float64(job.Tuning.Job.Time) / float64(job.Tuning.Job.Steps)
		fairShare := d.plan.Steps / int64(max(problems, slots))
		job.Steps = max(1, int64(min(float64(wanted)/timePerStep+0.5, float64(fairShare))))
		job.Steps = min(job.Steps, d.stepsLeft)
		d.stepsLeft -= job.Steps
		return max(1, time.Duration(float64(job.Steps)*timePerStep))
	}
	job.Time = wanted
	if left, limited := d.timeLeft(slots); limited {
		if problems > slots {
			left = left / time.Duration(2*problems) * time.Duration(slots)
		}
		job.Time = min(wanted, max(shortestJob, left))
	}
	return job.Time
}

// timeLeft is the least that the plan will go on for. On a busy machine the CPU
// time lasts longer, and more jobs follow.
func (d *dispatcher) timeLeft(slots int) (left time.Duration, limited bool) {
	left = math.MaxInt64
	if d.plan.CPU > 0 {
		left = (d.plan.CPU - d.cpuUsed()) / time.Duration(min(slots, runtime.GOMAXPROCS(0)))
	}
	if !d.deadline.IsZero() {
		left = min(left, time.Until(d.deadline))
	}
	return left, left < math.MaxInt64
}

func (p *problem) countParents(parents []population.Parent) {
	for _, parent := range parents {
		p.learnt.Parents += int64(parent.Copies)
		for event := range min(len(parent.Member.Met), len(p.info.Events)) {
			if parent.Member.Met[event] > 0 {
				p.learnt.ParentsMet[p.info.Events[event].Name] += int64(parent.Copies)
			}
		}
	}
}

func (c *Coordinator) tuning(p *problem) configs.Tuning {
	return c.config().Tuning(p.ref.Game, p.ref.Name)
}
