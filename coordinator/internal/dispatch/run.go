package dispatch

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A Plan says what Run works on.
type Plan struct {
	// Only names the problems to work on, each as GAME/NAME. With it, Run returns when
	// none of them can take more work. Without it, Run takes all problems, and waits for more.
	Only []string
	// Steps, unless zero, is the budget of all jobs together. Jobs are then
	// measured in steps too, and with one slot no clock affects the answers.
	Steps int64
	// Time, unless zero, is when the search ends.
	Time time.Duration
	// CPU, unless zero, is the processor time that this process and its children
	// may use. It is for a farm whose workers are all in it. A solver's time is then
	// processor time too, and Run does not wait for solvers once all is used.
	CPU  time.Duration
	Seed uint64
	// ForRequests makes Run go on when it has no work, since more runs may be asked for.
	ForRequests bool
}

// A run is one call of Run.
type run struct {
	plan Plan
	// only is nil if the plan takes all files.
	only     map[records.FileKey]bool
	deadline time.Time
	// stepsLeft is the part of Plan.Steps that no job has been given.
	stepsLeft int64
	// cpuUsed is the part of Plan.CPU that is gone.
	cpuUsed            func() time.Duration
	callsSinceEstimate int
	// solverRandom chooses the solvers' seeds and parents.
	solverRandom *rand.Rand
	// balancedAt is how far the solvers' balance has been advanced.
	balancedAt time.Time
	// sendFailed means that the latest job could not be sent.
	sendFailed bool
}

func (r *run) includes(key records.FileKey) bool { return r.only == nil || r.only[key] }

// spent reports whether the plan has nothing left for another job.
func (r *run) spent() bool {
	return r.plan.Steps > 0 && r.stepsLeft == 0 || r.outOfCPU()
}

func (r *run) outOfCPU() bool { return r.plan.CPU > 0 && r.cpuUsed() >= r.plan.CPU }

// cpuCheckInterval is how often a plan's time and CPU time are read while no job ends.
const cpuCheckInterval = 50 * time.Millisecond

// timeLeft is the least that the plan will go on for. On a busy machine the CPU
// time lasts longer, and more jobs follow.
func (r *run) timeLeft(slots int) (left time.Duration, limited bool) {
	left = math.MaxInt64
	if r.plan.CPU > 0 {
		left = (r.plan.CPU - r.cpuUsed()) / time.Duration(max(1, min(slots, runtime.GOMAXPROCS(0))))
	}
	if !r.deadline.IsZero() {
		left = min(left, time.Until(r.deadline))
	}
	return left, left < math.MaxInt64
}

// slotTime returns what the plan has for each slot's strategies, and the rest of that. Both are 0 if there is no limit.
func (r *run) slotTime(slots int) (whole, left time.Duration) {
	whole, left = r.plan.Time, time.Until(r.deadline)
	if cpuLeft := (r.plan.CPU - r.cpuUsed()) / time.Duration(slots); r.plan.CPU > 0 && (whole == 0 || cpuLeft < left) {
		whole, left = r.plan.CPU/time.Duration(slots), cpuLeft
	}
	if whole == 0 {
		return 0, 0
	}
	return whole, max(1, left)
}

func newRun(plan Plan, deadline time.Time) *run {
	r := &run{plan: plan, deadline: deadline, stepsLeft: plan.Steps, balancedAt: time.Now()}
	cpuBefore := cputime.Process()
	r.cpuUsed = func() time.Duration { return cputime.Process() - cpuBefore }
	if plan.Only != nil {
		r.only = map[records.FileKey]bool{}
		for _, fullName := range plan.Only {
			game, name, _ := strings.Cut(fullName, "/")
			r.only[records.FileKey{Game: game, Name: name}] = true
		}
	}
	return r
}

// setRun starts a run, or with nil ends it.
func (s *state) setRun(r *run) {
	s.run = r
	if r == nil {
		s.refuseRequests(func(*runRequest) error { return errors.New("the farm has stopped its search") })
	} else {
		r.solverRandom = rand.New(rand.NewPCG(r.plan.Seed, s.seedStream()))
		s.closing = closing{}
	}
	s.balance = schedule.Balance{}
	for _, f := range s.files {
		s.reviewFile(f)
	}
	for _, w := range s.workers {
		w.listAsFree()
	}
}

// seedStream gives a new farm the seeds that its plan asks for, and a resumed one others than it had before.
func (s *state) seedStream() uint64 {
	if s.runLog.lastID > 0 {
		return rand.Uint64()
	}
	// A crash may have left answers, and no log.
	for _, p := range s.problems {
		if best := p.part.Best(); best != nil && best.Origin.Build != "" {
			return rand.Uint64()
		}
	}
	return 1
}

// Run keeps every worker's slots supplied with jobs, until ctx ends or the plan is done.
// A job is made only when a slot is free, so its parents are fresh. One Run may go on at a time.
func (d *Dispatcher) Run(ctx context.Context, conn *queue.Conn, plan Plan) {
	var evaluations sync.WaitGroup
	defer evaluations.Wait()
	searching, finish := context.WithCancel(ctx)
	defer finish()
	if plan.Time > 0 {
		searching, finish = context.WithTimeout(searching, plan.Time)
		defer finish()
	}
	deadline, _ := searching.Deadline()
	d.with(func(s *state) { s.setRun(newRun(plan, deadline)) })
	defer d.with(func(s *state) { s.setRun(nil) })

	random := rand.New(rand.NewPCG(plan.Seed, 0))
	sweep := time.NewTicker(wire.HeartbeatInterval)
	defer sweep.Stop()
	var cpuCheck <-chan time.Time
	if plan.CPU > 0 || plan.Time > 0 {
		cpuCheck = time.Tick(cpuCheckInterval)
	}
	for searching.Err() == nil {
		closed := d.closeIfDue()
		var next batch
		cost := cputime.Of(func() { next = d.makeJobs(random) })
		if next.finished {
			return
		}
		switch {
		case plan.Steps > 0:
			// The verdicts change the next jobs, so the clock must have no say in which comes first.
			d.startEvaluations(ctx, searching, next.toEvaluate, dueInSteps, &evaluations)
			evaluations.Wait()
		case !closed.IsZero():
			d.startEvaluations(ctx, ctx, next.toEvaluate, dueOnceAfter(closed), &evaluations)
		case plan.Time > 0:
			// This verdict may turn out to be the last, so the deadline must not cut it off.
			d.startEvaluations(ctx, ctx, next.toEvaluate, dueInTime, &evaluations)
		default:
			d.startEvaluations(ctx, searching, next.toEvaluate, dueInTime, &evaluations)
		}
		d.send(searching, conn, next.jobs, cost)
		select {
		case <-searching.Done():
		case <-d.changed:
		case <-cpuCheck:
		case <-sweep.C:
			d.with(func(s *state) { s.dropSilentWorkers(time.Now()) })
		}
	}
}

// A batch is the result of one look at the free slots.
type batch struct {
	jobs       []*outgoing
	toEvaluate []tunedProblem
	finished   bool
}

// An outgoing job has been chosen, and has yet to be sent.
type outgoing struct {
	running *runningJob
	address string
	// A strategy's job lacks its parents, its plan and its seed until it is drawn.
	job   wire.Job
	drawn bool

	// These are only for a strategy's round. length is what its planner has chosen.
	strategy search.Strategy
	worker   string
	island   int
	budget   search.Budget
	length   time.Duration
	// views has one for each problem that the job answers.
	views []view
}

// makeJobs chooses jobs for the free slots, and draws their parents and seeds.
func (d *Dispatcher) makeJobs(random *rand.Rand) (next batch) {
	d.with(func(s *state) { next = s.fillSlots(time.Now()) })
	if len(next.jobs) == 0 {
		return next
	}
	for _, o := range next.jobs {
		o.draw(random)
	}
	d.with(func(s *state) {
		for _, o := range next.jobs {
			s.confirm(o)
		}
	})
	return next
}

func (o *outgoing) draw(random *rand.Rand) {
	switch {
	case o.drawn:
	case o.job.ForSolver():
		for _, v := range o.views {
			v.problem.search.markRound(v, time.Now())
		}
	default:
		round := o.views[0].problem.search.plan(o, random)
		o.job.Parents, o.job.Plan, o.length = round.Parents, round.Plan, round.Length
		o.job.Origin.Seed = random.Uint64()
	}
}

// send sends jobs that took some processor time to make. One that cannot be sent is later found lost.
func (d *Dispatcher) send(ctx context.Context, conn *queue.Conn, jobs []*outgoing, cost time.Duration) {
	if len(jobs) == 0 {
		return
	}
	addressed := make([]queue.AddressedJob, len(jobs))
	for i, o := range jobs {
		addressed[i] = queue.AddressedJob{Address: o.address, Job: o.job}
	}
	var err error
	cost += cputime.Of(func() { err = conn.SendJobs(ctx, addressed) })
	if err != nil && ctx.Err() == nil {
		d.log.Warn("cannot send a job", "error", err)
	}
	d.with(func(s *state) {
		s.run.sendFailed = err != nil
		for range jobs {
			s.load.NoteSend(cost / time.Duration(len(jobs)))
		}
	})
}

// maxBatch keeps the state free for others, and the first jobs from waiting, when a large fleet joins.
const maxBatch = 512

// fillSlots chooses a job for each free slot. Its cost does not depend on the number of problems or workers.
func (s *state) fillSlots(now time.Time) (next batch) {
	for _, j := range s.resend {
		next.jobs = append(next.jobs, &outgoing{running: j, address: j.worker.address, job: j.job, drawn: true})
	}
	s.resend = nil
	s.reviewSolvers()
	s.refuseRequests(s.obstacleTo)
	s.balance.Advance(now.Sub(s.run.balancedAt), s.slots)
	s.run.balancedAt = now

	for _, g := range s.groups {
		for len(g.free) > 0 && s.hasWorkFor(g) && !s.run.spent() {
			if len(next.jobs) >= maxBatch {
				s.wake()
				break
			}
			w := g.takeFree()
			next.jobs = append(next.jobs, s.fill(w, now)...)
			// A worker that the waiting work does not suit is listed again at its next heartbeat or report.
			if !s.hasWorkFor(g) {
				w.listAsFree()
			}
		}
	}
	s.updateBalance()

	spent := s.run.spent()
	// In steps, evaluations start only after a job is made, so that the run repeats exactly.
	if len(next.jobs) > 0 || s.run.plan.Steps == 0 && !spent && len(s.jobs) > 0 {
		next.toEvaluate = s.takeToEvaluate()
	}
	// Solvers can be found to have nothing to do only once there is a worker.
	awaitsWorker := s.slots == 0 && s.demand.active > 0
	idle := s.problemQueue.Len() == 0 && !awaitsWorker && len(s.awaitingVerdicts) == 0 && !s.run.plan.ForRequests
	next.finished = len(s.jobs) == 0 && (spent || s.run.only != nil && idle) || s.run.outOfCPU() && s.onlySolversRun()
	return next
}

func (s *state) hasWorkFor(g *workerGroup) bool { return s.problemsFor(g)+s.solversFor(g) > 0 }

// fill gives a worker's free slots to requests, then to the solvers that are due, and the rest to strategies.
func (s *state) fill(w *worker, now time.Time) (jobs []*outgoing) {
	if !w.takesJobs() {
		return nil
	}
	// While a request waits, no other solver starts. Slots are kept for it only if it waits for strategies, whose jobs are short.
	jobs, wanted := s.fillWithRequests(w, now)
	if wanted == 0 {
		jobs = append(jobs, s.fillWithSolvers(w, now)...)
	} else if wanted > w.freeSlots() && wanted <= w.slots()-w.solverSlots {
		return jobs
	}
	for w.freeSlots() > 0 && w.reservedFor == nil && !s.run.spent() {
		p, strategy := s.nextStrategy(w.group)
		if p == nil {
			break
		}
		jobs = append(jobs, s.startStrategy(w, p, strategy, now))
	}
	return jobs
}
