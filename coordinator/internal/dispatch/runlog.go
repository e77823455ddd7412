package dispatch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A runLog has the latest runs that have ended.
type runLog struct {
	// pages has the oldest first. No run is changed in place, so a page's slice may be shared.
	pages []records.RunPage
	// unsaved counts the last pages, which have changed since they were stored.
	unsaved int
	lastID  int64
}

func newRunLog(pages []records.RunPage) runLog {
	l := runLog{pages: pages}
	for _, page := range pages {
		for _, run := range page.Runs {
			l.lastID = max(l.lastID, run.ID)
		}
	}
	return l
}

func (l *runLog) add(run api.Run) {
	switch n := len(l.pages); {
	case n == 0:
		l.pages = []records.RunPage{{}}
	case len(l.pages[n-1].Runs) >= records.RunsPerPage:
		l.pages = append(l.pages[max(0, n+1-records.RunPages):], records.RunPage{Number: l.pages[n-1].Number + 1})
		l.unsaved++
	}
	last := &l.pages[len(l.pages)-1]
	last.Runs = append(last.Runs, run)
	l.unsaved = max(1, l.unsaved)
}

// amend changes the latest run that matches.
func (l *runLog) amend(matches func(api.Run) bool, change func(*api.Run)) {
	for i, page := range slices.Backward(l.pages) {
		for k, run := range slices.Backward(page.Runs) {
			if matches(run) {
				l.pages[i].Runs = slices.Clone(page.Runs)
				change(&l.pages[i].Runs[k])
				l.unsaved = max(l.unsaved, len(l.pages)-i)
				return
			}
		}
	}
}

func (l *runLog) takeUnsaved() []records.RunPage {
	pages := slices.Clone(l.pages[max(0, len(l.pages)-l.unsaved):])
	l.unsaved = 0
	return pages
}

// logStart gives a run its entry.
func (s *state) logStart(j *runningJob) {
	r, job := j.run, j.job
	s.runLog.lastID++
	r.shown = api.Run{
		ID: s.runLog.lastID, Game: job.Problem.Game, Problem: job.Problem.Name, Solver: job.Origin.Strategy, Build: job.Origin.Build,
		Purpose: string(r.plan.Purpose), Parameters: job.Arguments.Parameters, Seed: job.Origin.Seed, Worker: j.worker.id,
		Began: j.began, AllowedSeconds: cmp.Or(job.Arguments.Length, job.Time).Seconds(), Outcome: api.Running,
	}
	if len(r.parts) == 1 {
		r.shown.Part = job.Problem.Part
	}
	if r.plan.Purpose == "" {
		return
	}
	parent := r.plan.Parent
	parent.OnBest = parent.OnBest || parent.Answer == nil && r.build.starts && r.request == nil
	r.shown.Parent, r.shown.Mate = j.problem.hashOf(parent), j.problem.hashOf(r.plan.Mate)
	if r.build.traits.Staged {
		r.shown.Stage = &api.Stage{From: r.plan.From, To: r.plan.To}
	}
}

// logLateOutput gives a run that is over the score of an output that was judged after that.
func (s *state) logLateOutput(claim wire.Claim, result bests.Result) {
	p := s.find(claim.Problem)
	if p == nil {
		return
	}
	parts := 1
	if claim.Output.Submission {
		parts = len(p.file.problems)
	}
	output, info := judged(claim, result, parts), p.part.Info
	if output.score == nil {
		return
	}
	s.runLog.amend(func(run api.Run) bool {
		sameProblem := run.Game == p.ref.Game && run.Problem == p.ref.Name && cmp.Or(run.Part, p.ref.Part) == p.ref.Part
		return sameProblem && run.Build == claim.Origin.Build && run.Seed == claim.Origin.Seed
	}, func(run *api.Run) {
		if earlier, scored := api.Scaled(info, run.ScoreText); !scored || info.Direction.Better(*output.score, earlier.Num().Int64()) {
			showOutput(run, output, info)
		}
	})
}

func showOutput(run *api.Run, output judgedOutput, info games.Info) {
	run.Score, run.Answer = api.Number(info, output.score), output.hash
	run.ScoreText = run.Score.String()
}

func (p *problem) hashOf(parent search.SolverParent) string {
	switch {
	case parent.Answer != nil:
		return records.Hash(parent.Answer)
	case parent.Parts[p.ref.Part] != nil:
		return records.Hash(parent.Parts[p.ref.Part])
	case parent.OnBest && p.part.Best() != nil:
		return p.part.Best().Hash
	}
	return ""
}

// shownRun is the run's entry as of now.
func (j *runningJob) shownRun(now time.Time) api.Run {
	shown := j.run.shown
	shown.Seconds = cmp.Or(shown.Seconds, now.Sub(j.began).Seconds())
	if peak := j.outputs.peak; peak.score != nil {
		showOutput(&shown, peak, j.problem.part.Info)
	}
	return shown
}

// Runs returns those that a query picks, running or ended, in the order of their start. The query's Name is GAME/NAME.
func (d *Dispatcher) Runs(query api.RunQuery) []api.Run {
	runs := []api.Run{}
	pick := func(run api.Run) {
		ofSolver := run.Solver == query.Solver || strings.HasPrefix(run.Build, query.Solver)
		if ofSolver && cmp.Or(query.ID, run.ID) == run.ID && (query.Name == "" || query.Name == run.Game+"/"+run.Problem) {
			runs = append(runs, run)
		}
	}
	var pages []records.RunPage
	d.with(func(s *state) {
		pages = slices.Clone(s.runLog.pages)
		for _, j := range s.openRuns() {
			pick(j.shownRun(time.Now()))
		}
	})
	running := len(runs)
	for _, page := range pages {
		for _, run := range page.Runs {
			pick(run)
		}
	}
	// Short runs must not push a long one that still goes on out of sight.
	if surplus := len(runs) - running - query.Limit; query.Limit > 0 && surplus > 0 {
		runs = slices.Delete(runs, running, running+surplus)
	}
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(a.ID, b.ID) })
	return runs
}

// openRuns lists the solvers' jobs whose outcome is not known yet.
func (s *state) openRuns() (open []*runningJob) {
	for _, jobs := range []map[string]*runningJob{s.jobs, s.awaitingVerdicts} {
		for _, j := range jobs {
			if j.run != nil && !j.run.isOver() {
				open = append(open, j)
			}
		}
	}
	return open
}

// WatchPush notes a game's runs before a push. Call the result after the push: it returns those of them that the
// push has ended, and those of replaced builds that go on. With recall, it ends these too.
func (d *Dispatcher) WatchPush(game string) func(recall bool) (ended, goingOn []api.Run) {
	var before []*runningJob
	d.with(func(s *state) {
		before = slices.DeleteFunc(s.openRuns(), func(j *runningJob) bool { return j.job.Problem.Game != game || s.outdated(j) })
		slices.SortFunc(before, func(a, b *runningJob) int { return cmp.Compare(a.run.shown.ID, b.run.shown.ID) })
	})
	return func(recall bool) (ended, goingOn []api.Run) {
		d.with(func(s *state) {
			for _, j := range before {
				replaced := j.run.request == nil && !slices.ContainsFunc(s.builds[game], func(b *solverBuild) bool { return b.made(j.job.Origin) })
				j.run.recalled = j.run.recalled || replaced && recall
				switch shown := j.shownRun(time.Now()); {
				case shown.Outcome != api.Running && shown.Outcome != api.Stopped:
				case s.outdated(j):
					ended = append(ended, shown)
				case replaced:
					goingOn = append(goingOn, shown)
				}
			}
		})
		return ended, goingOn
	}
}
