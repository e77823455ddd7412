package coordinator

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A Plan says what Dispatch works on.
type Plan struct {
	// Only names the problems to work on, each as GAME/NAME. With it, Dispatch
	// returns when none of them can take more work. Without it, Dispatch takes
	// all problems, and waits for more.
	Only []string
	// Steps, unless zero, is the budget of all jobs together. Jobs are then
	// measured in steps too, and with one slot no clock affects the answers.
	Steps int64
	// Time, unless zero, is when the search ends. It ends sooner if JudgeNominees
	// will need some of that time.
	Time time.Duration
	// CPU, unless zero, is the processor time that this process and its children
	// may use. It is for a farm whose workers are all in it.
	CPU  time.Duration
	Seed uint64
}

// A lease is a job that is on its way or running.
type lease struct {
	job wire.Job
	// worker is the ID of the worker that the job is for, and address is where the job is sent.
	worker, address string
	problem         *problem
	made, heard     time.Time
	// run is nil unless the job is for an outside solver.
	run *run
}

// lend notes a job as sent. The caller holds Coordinator.mu.
func (c *Coordinator) lend(job wire.Job, worker, address string, p *problem, r *run) *lease {
	now := time.Now()
	c.jobs[job.ID] = &lease{job: job, worker: worker, address: address, problem: p, made: now, heard: now, run: r}
	return c.jobs[job.ID]
}

type dispatcher struct {
	*Coordinator
	conn     *queue.Conn
	plan     Plan
	only     map[string]bool
	deadline time.Time
	random   *rand.Rand
	schedule schedule
	solving  solverSchedule
	// stepsLeft is the part of Plan.Steps that no job has been given.
	stepsLeft int64
	// cpuUsed is the part of Plan.CPU that is gone.
	cpuUsed func() time.Duration
	// hashes has that of each game's latest package.
	hashes map[string]hashedPackage
	// closed stays set once closing has held.
	closed bool
	// nominated wait for hearNominees.
	nominated []nomination
}

func (c *Coordinator) newDispatcher(conn *queue.Conn, plan Plan) *dispatcher {
	d := &dispatcher{Coordinator: c, conn: conn, plan: plan, stepsLeft: plan.Steps, random: rand.New(rand.NewPCG(plan.Seed, 0)), hashes: map[string]hashedPackage{}}
	cpuBefore := cputime.Process() + process.Spent()
	d.cpuUsed = func() time.Duration { return cputime.Process() + process.Spent() - cpuBefore }
	if plan.Only != nil {
		d.only = map[string]bool{}
		for _, name := range plan.Only {
			d.only[name] = true
		}
	}
	return d
}

// Dispatch keeps every worker slot supplied with a job, until the context ends or the
// plan is done. Jobs are made only when a slot is free, so their parents are fresh.
func (c *Coordinator) Dispatch(whole context.Context, conn *queue.Conn, plan Plan) {
	var hearings sync.WaitGroup
	defer hearings.Wait()
	ctx, finish := context.WithCancel(whole)
	defer finish()
	if plan.Time > 0 {
		ctx, finish = context.WithTimeout(ctx, plan.Time)
		defer finish()
	}
	d := c.newDispatcher(conn, plan)
	d.deadline, _ = ctx.Deadline()
	c.mu.Lock()
	c.planned = d.only
	c.mu.Unlock()
	sweep := time.NewTicker(wire.HelloInterval)
	defer sweep.Stop()
	for ctx.Err() == nil {
		leases, finished := d.fillSlots()
		d.hearNominees(whole, ctx, &hearings)
		if finished {
			return
		}
		d.send(ctx, leases)
		select {
		case <-ctx.Done():
		case <-c.changed:
		case <-sweep.C:
			d.send(ctx, d.sweep(time.Now()))
		}
	}
}

// send sends jobs to their workers. One that cannot be sent is later found lost, like any other.
func (d *dispatcher) send(ctx context.Context, leases []*lease) {
	for _, l := range leases {
		if err := d.conn.SendJob(ctx, l.address, l.job); err != nil {
			if ctx.Err() == nil {
				d.log.Warn("cannot send a job", "error", err)
			}
			return
		}
	}
}

// sweep gives up on silent workers and lost jobs. A job with a budget in steps
// is returned to be sent again, since a different job would change the answers.
func (d *dispatcher) sweep(now time.Time) (again []*lease) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dropSilentWorkers(now)
	d.reviewConduct(now)
	for id, l := range d.jobs {
		switch {
		case now.Sub(l.heard) <= wire.SilenceLimit:
		case l.job.Steps > 0:
			l.heard = now
			again = append(again, l)
		default:
			delete(d.jobs, id)
			d.jobCounts.Lost++
			if l.run != nil {
				d.runLost(l)
			}
		}
	}
	return again
}

func (d *dispatcher) fillSlots() (leases []*lease, finished bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	active := d.activeProblems()
	retrying := retries{}
	d.closed = d.closed || d.closing(active)
	for _, l := range d.jobs {
		retrying.note(l.problem)
	}
	workers, slots := d.countSlots()
	leases = d.placeSolvers(active, workers)
	// Solvers can be found to have nothing to do only once there is a worker.
	awaitsWorker := len(workers) == 0 && len(active) > 0
	active = slices.DeleteFunc(active, func(p *problem) bool { return !p.takesStrategies() })
	// Most workers have the same skills, and so share one list.
	runnableWith := map[string][]*problem{}
	for _, w := range workers {
		if w.free <= 0 || len(active) == 0 {
			continue
		}
		skills := fmt.Sprint(w.skills)
		runnable, listed := runnableWith[skills]
		if !listed {
			runnable = slices.DeleteFunc(slices.Clone(active), func(p *problem) bool { return !d.plays(w.skills, p.info) })
			runnableWith[skills] = runnable
		}
		for ; w.free > 0 && len(runnable) > 0 && !d.spent(); w.free-- {
			p := d.schedule.next(retrying.without(runnable))
			retrying.note(p)
			leases = append(leases, d.lend(d.newJob(p, len(runnable), slots), w.worker, w.address, p, nil))
		}
	}
	if len(leases) > 0 {
		// Here, the clock has no say in which job comes before a verdict.
		d.nominated = d.nominations(active, d.hearingDue)
	}
	return leases, len(d.jobs) == 0 && (d.spent() || d.only != nil && len(active) == 0 && !awaitsWorker)
}

func (d *dispatcher) spent() bool {
	return d.closed || d.plan.Steps > 0 && d.stepsLeft == 0 || d.plan.CPU > 0 && d.cpuUsed() >= d.plan.CPU
}

// activeProblems lists those that can take a job, in no particular order.
func (d *dispatcher) activeProblems() []*problem {
	var active []*problem
	for key, f := range d.files {
		if f.rest != "" || d.only != nil && !d.only[key.String()] {
			continue
		}
		for _, p := range f.problems {
			if d.searchable(p) {
				active = append(active, p)
			}
		}
	}
	return active
}

func (d *dispatcher) searchable(p *problem) bool {
	if !p.account.open {
		tuning := d.tuning(p)
		d.schedule.enrol(p, tuning.Priority, search.For(p.part.Problem, tuning.Strategy))
		if fresh := d.enrolSolvers(p, tuning.Strategy); fresh {
			// A new build's first run does not wait until the old one's time is made up for.
			d.solving.owed = max(0, d.solving.owed)
		}
		if err := d.checkStrategy(tuning.Strategy); err != nil {
			d.log.Warn("a problem waits for its solver", "problem", p.ref.String(), "error", err)
		} else if len(p.account.arms)+len(p.account.solvers) == 0 {
			d.log.Warn("no strategy suits the problem", "problem", p.ref.String(), "strategy", tuning.Strategy)
		}
	}
	return p.judgeFailures < failureLimit && (p.takesStrategies() || len(p.account.solvers) > 0)
}
