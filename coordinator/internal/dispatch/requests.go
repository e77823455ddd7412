package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search"
)

// A runRequest is a run that a user has asked for. It goes ahead of all other jobs.
type runRequest struct {
	api.RunRequest
	run *solverRun
	// done is closed once the rest is set.
	done   chan struct{}
	shown  api.Run
	score  *int64
	better bool
	err    error
}

func (r *runRequest) finish(j *runningJob) {
	r.shown, r.score = j.run.shown, j.outputs.peak.score
	r.better = slices.ContainsFunc(j.run.parts, func(p *problem) bool {
		best := p.part.Best()
		return best != nil && best.Hash == j.outputs.byPart[p.ref.Part].Hash && best.Judged.After(j.began)
	})
	close(r.done)
}

func (r *runRequest) refuse(cause error) {
	r.err = fmt.Errorf("%w: %w", api.ErrRun, cause)
	close(r.done)
}

const maxRequests = 10_000

// RunSolver makes the runs of a request, from a start that may be the zero value, and waits for them.
// It withdraws them if ctx ends.
func (d *Dispatcher) RunSolver(ctx context.Context, file *bests.File, asked api.RunRequest, start search.SolverParent) (ran api.Ran, err error) {
	var requests []*runRequest
	d.with(func(s *state) { requests, err = s.queueRequests(file, asked, start) })
	if err != nil {
		return ran, fmt.Errorf("%w: %w", api.ErrRun, err)
	}
	ran.Runs = []api.Run{}
	if asked.Detach {
		return ran, nil
	}
	defer d.with(func(s *state) {
		s.requests = slices.DeleteFunc(s.requests, func(r *runRequest) bool { return slices.Contains(requests, r) })
		for _, r := range requests {
			r.run.recalled = true
		}
	})
	scores := map[string]int64{}
	for _, r := range requests {
		select {
		case <-r.done:
		case <-ctx.Done():
			return ran, ctx.Err()
		}
		if r.err != nil {
			return ran, r.err
		}
		ran.Runs = append(ran.Runs, r.shown)
		ran.Better = ran.Better || r.better
		if r.score != nil {
			scores[r.shown.Part] = *r.score
		}
	}
	if ran.Score = ran.Runs[0].Score; len(requests) > 1 {
		ran.Score = api.Number(file.Loaded.Info, file.Loaded.Combine(scores))
	}
	return ran, nil
}

func (s *state) queueRequests(file *bests.File, asked api.RunRequest, start search.SolverParent) (requests []*runRequest, err error) {
	f := s.files[file.Key]
	pushed, described, err := s.inForce.FindBuild(file.Key.Game, asked.Solver)
	if err != nil {
		return nil, err
	}
	b := s.buildsByQueue[queueOf(file.Key.Game, described.Name, pushed.Build(described))]
	if !slices.Contains(s.builds[file.Key.Game], b) {
		b = &solverBuild{}
		b.describe(pushed, described)
	}
	hasStart := start.OnBest
	switch {
	case f == nil || f.snapshot.Revision() != file.Revision():
		return nil, errRevisedMeanwhile
	case hasStart && !b.starts && !b.traits.Parent:
		return nil, fmt.Errorf("%s cannot start from an answer; give its command {parent} or {start}", described.Name)
	case asked.From != nil && !(b.traits.Staged && *asked.From >= 0 && *asked.From < 1):
		return nil, errors.New("the stage must be from 0 to below 1, and is only for a solver with {from} and {to}")
	case asked.Time < 0 || asked.Time > 24*time.Hour || asked.Seed > math.MaxInt32:
		return nil, fmt.Errorf("a run's time must be at most 24h, and its seed at most %d", math.MaxInt32)
	case len(s.requests) >= maxRequests:
		return nil, fmt.Errorf("%d runs are waiting already; try again later", len(s.requests))
	}
	for _, parts := range b.partsAsked(f, asked.Part, start) {
		plan := search.SolverRun{Purpose: search.Asked, Length: cmp.Or(asked.Time, b.timeOn(parts[0])), To: 1, Parent: start}
		if asked.From != nil {
			plan.From = *asked.From
		} else if hasStart {
			plan.From = 0.5
		}
		if plan.Setting, err = b.settingAsked(parts[0], asked); err != nil {
			return nil, err
		}
		r := &runRequest{RunRequest: asked, done: make(chan struct{})}
		r.run = &solverRun{build: b, parts: parts, plan: plan, request: r}
		if err := s.obstacleTo(r); err != nil {
			return nil, err
		}
		requests = append(requests, r)
	}
	s.requests = append(s.requests, requests...)
	for _, w := range s.workers {
		w.listAsFree()
	}
	s.wake()
	return requests, nil
}

var errRevisedMeanwhile = errors.New("the problem has just changed; try again")

// partsAsked has the parts that each of a request's runs is to answer.
func (b *solverBuild) partsAsked(f *file, part string, start search.SolverParent) (runs [][]*problem) {
	if b.wholeFile && !b.parted {
		return [][]*problem{f.problems}
	}
	for _, p := range f.problems {
		if _, given := start.Parts[p.ref.Part]; part == p.ref.Part || part == "" && (given || len(start.Parts) == 0) {
			runs = append(runs, []*problem{p})
		}
	}
	return runs
}

func (b *solverBuild) settingAsked(p *problem, asked api.RunRequest) (parameter.Setting, error) {
	setting := parameter.Defaults(b.solver.Parameters)
	if b.study != nil && !asked.Untuned {
		setting = b.study.Best(p.ref.String())
	}
	setting = setting.With(b.pinnedOn(p))
	for name, text := range asked.Parameters {
		i := slices.IndexFunc(b.solver.Parameters, func(p parameter.Parameter) bool { return p.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no parameter %.60q; it has: %s", b.solver.Name, name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(setting)), ", "), "none"))
		}
		var err error
		if setting[name], err = b.solver.Parameters[i].Parse(text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return setting, nil
}

// obstacleTo says why a request cannot be met, if that is so. With no worker at all, it waits for one.
func (s *state) obstacleTo(r *runRequest) error {
	b, f := r.run.build, r.run.parts[0].file
	switch {
	case f.replaced:
		return errRevisedMeanwhile
	case f.rest != "" && f.rest != api.Paused && f.rest != api.OnTarget:
		return fmt.Errorf("the problem gets no jobs (%s)", f.rest.Text())
	case s.inForce.Records[b.status.Game].BuildIsRevoked(b.status.Build):
		return fmt.Errorf("the build %s is revoked; revoke --undo lets it run again", b.status.Build)
	case s.run != nil && s.run.plan.Steps > 0:
		return errors.New("solvers do not run while the farm searches with --steps; use --time")
	case len(s.groups) > 0 && !slices.ContainsFunc(s.groups, func(g *workerGroup) bool { return g.runs(b) }):
		return errors.New(b.need() + compose.AllowCommands(s.inForce.Config))
	}
	return nil
}

// refuseRequests drops the waiting requests for which there is a cause.
func (s *state) refuseRequests(causeFor func(*runRequest) error) {
	s.requests = slices.DeleteFunc(s.requests, func(r *runRequest) bool {
		cause := causeFor(r)
		if cause != nil {
			r.refuse(cause)
		}
		return cause != nil
	})
}

// requestFor returns the index of the oldest request that a group of workers can run, or -1.
func (s *state) requestFor(g *workerGroup) int {
	return slices.IndexFunc(s.requests, func(r *runRequest) bool { return g.runs(r.run.build) })
}

// fillWithRequests also returns the threads of a request that has to wait for room on the worker, or 0.
func (s *state) fillWithRequests(w *worker, now time.Time) (jobs []*outgoing, wanted int) {
	for i := s.requestFor(w.group); i >= 0 && !s.run.spent(); i = s.requestFor(w.group) {
		r := s.requests[i]
		threads := min(r.run.build.solver.Threads, w.slots())
		if threads > w.freeSlots() || !w.hasMemoryFor(r.run.build) {
			return jobs, threads
		}
		s.requests = slices.Delete(s.requests, i, i+1)
		job := s.newSolverJob(r.run, threads, r.run.plan.Length)
		job.Origin.Seed = cmp.Or(r.Seed, job.Origin.Seed)
		job.TimeIsCPU = job.TimeIsCPU || r.TimeIsCPU
		jobs = append(jobs, s.startRun(job, w, r.run, now))
	}
	return jobs, 0
}
