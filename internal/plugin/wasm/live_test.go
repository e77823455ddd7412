package wasm

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
)

// tourOptions are for a module whose one problem is "circle".
func tourOptions(tb testing.TB, cities int, flags ...string) Options {
	asset, _ := circle(tb, cities)
	return Options{
		Module: wasmtest.C(tb, "testdata/tour.cpp", flags...),
		Info:   games.Info{Direction: games.Minimise},
		Assets: map[string]string{"circle": asset},
	}
}

// A plannedJob takes its rounds from its strategy's planner.
type plannedJob struct {
	*job
	strategy search.Strategy
	planner  search.Planner
	draw     search.Draw
}

func newPlannedJob(j *job) *plannedJob {
	strategy := search.For(j.Problem, j.Origin.Strategy)[0]
	draw := search.Draw{Direction: j.Game.Direction, Tuning: j.Tuning, Random: rand.New(rand.NewPCG(1, 0))}
	return &plannedJob{j, strategy, strategy.NewPlanner(j.Game, j.Problem, nil), draw}
}

// plan prepares the next round, and returns its length.
func (p *plannedJob) plan(budget search.Budget) time.Duration {
	if p.best.Answer != nil {
		p.Best = new(p.best.Score)
		p.draw.Best = p.Best
	}
	round := p.strategy.Plan(p.planner, p.draw, budget)
	p.Parents = round.Parents
	p.Plan = round.Plan
	p.Origin.Seed = p.draw.Random.Uint64()
	return round.Length
}

func (p *plannedJob) run(tb testing.TB) search.Outcome {
	outcome := must(p.job.run(tb))(tb)
	p.planner.Learn(outcome.Results)
	return outcome
}

// In a round of steps, the only set-up is to begin a candidate again from its answer.
func TestALiveCandidateOutlastsRoundsAndVerdicts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const round = 10 * time.Millisecond
	options := tourOptions(t, 30)
	game := open(t, options)
	problem := must(game.Load(t.Context(), text("circle")))(t)
	j := newPlannedJob(newJob(t, game, problem, "anneal", 20_000))
	var resuming []search.Task
	for i := range 30 {
		j.plan(search.Budget{Round: round, Shortest: round, Longest: round, Slots: 1})
		if slices.ContainsFunc(j.WantedLive(), func(id uint64) bool { return id != 0 }) {
			resuming = append(resuming, j.Task)
		}
		if outcome := j.run(t); outcome.SetUp != 0 {
			t.Errorf("round %d spent %.4f of its steps on beginning candidates again", i, outcome.SetUp)
		}
		if verdict := must(problem.Judge(t.Context(), j.best.Answer))(t); verdict.Score != j.best.Score {
			t.Errorf("round %d claims %d and is judged %d", i, j.best.Score, verdict.Score)
		}
	}
	if len(resuming) < 20 {
		t.Fatalf("only %d rounds go on with a candidate", len(resuming))
	}

	elsewhere := resuming[0]
	elsewhere.Problem = must(open(t, options).Load(t.Context(), text("circle")))(t)
	if outcome := must(search.Run(t.Context(), elsewhere))(t); outcome.SetUp == 0 {
		t.Error("a process that lacks the candidate shows no set-up either")
	}
}

func TestProblemsThatTakeTurnsShareAFewProcesses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	game := open(t, tourOptions(t, 30))
	// One more than the cores may hold candidates, and another judges.
	most := runtime.GOMAXPROCS(0) + 2
	for range most + 2 {
		j := newJob(t, game, must(game.Load(t.Context(), text("circle")))(t), "anneal", 0)
		j.Time = 10 * time.Millisecond
		must(j.run(t))(t)
		must(j.Problem.Judge(t.Context(), j.best.Answer))(t)
	}
	game.children.mu.Lock()
	defer game.children.mu.Unlock()
	if count := len(game.children.all); count > most {
		t.Errorf("there are %d processes, want at most %d", count, most)
	}
}
