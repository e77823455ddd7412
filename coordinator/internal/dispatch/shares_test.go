package dispatch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func TestAnUnsolvedProblemComesFirstButDoesNotStopTheRest(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"a": 100, "b": 100, "z": unsolved})
	expectShares(t, g.run(1, nil), map[string]float64{"z": 1})
	expectShares(t, g.run(180, nil), map[string]float64{"a": 1.0 / 18, "b": 1.0 / 18, "z": 16.0 / 18})
}

func TestShortRunsGoRoundTheProblems(t *testing.T) {
	g := newRig(t, dial{}).gym(Plan{}, map[string]int64{"a": 100, "b": 100, "c": 100, "z": unsolved})
	served := ""
	for range 6 {
		g.run(1, func(job wire.Job) {
			served += job.Problem.Name
			g.raise(job.Problem.Name, 1, job.Origin)
		})
		check(t, g.Save(t.Context()))
		g.rig = g.restart(dial{}).begin(Plan{})
		g.join("laptop", 1)
	}
	if served != "zabcab" {
		t.Errorf("runs of one job each serve %s", served)
	}
}

func TestTimeFollowsThePointsGained(t *testing.T) {
	// Two problems gain the same score with each job. A quarter of the time is
	// shared evenly, and the rest by what those gains are worth.
	const most, least = 0.75 + 0.25/3, 0.25 / 3
	for name, test := range map[string]struct {
		game         games.Game
		records      known.Scores
		gain         int64
		small, large float64
	}{
		"relative gain":   {dial{}, nil, 100, most, least},
		"minimising":      {dial{numbers: numbers{games.Minimise}}, nil, -100, most, least},
		"equal points":    {rankedDial{}, nil, 100, (1 - least) / 2, (1 - least) / 2},
		"by a reference":  {rankedDial{}, known.Scores{"small": "1000000", "large": "1000"}, 100, least, most},
		"with a decimal":  {rankedDial{dial{decimals: 2}}, known.Scores{"small": "10000.005"}, 100, (1 - least) / 2, (1 - least) / 2},
		"a zero record":   {rankedDial{}, known.Scores{"small": "0"}, 100, least, most},
		"nothing to gain": {dial{}, nil, 0, 1.0 / 3, 1.0 / 3},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t, test.game, evenJobs...).gym(Plan{}, map[string]int64{"small": 1e6, "large": 1e9, "stuck": 1e6})
			g.registry.SetKnown(test.records)
			shares := g.run(100, g.gaining(map[string]int64{"small": test.gain, "large": test.gain}))
			expectShares(t, shares, map[string]float64{"small": test.small, "large": test.large, "stuck": 1 - test.small - test.large})
		})
	}
}

func TestAGainLongAgoEarnsNoMoreTime(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"once": 100, "never": 100})
	g.run(10, g.gaining(map[string]int64{"once": 10}))
	g.run(1000, nil)
	expectShares(t, g.run(200, nil), map[string]float64{"once": 0.5, "never": 0.5})
}

func TestPriorityAndPause(t *testing.T) {
	path := filepath.Join(t.TempDir(), "farm.yaml")
	check(t, os.WriteFile(path, []byte(`
strategy: evolve
job: {time: 50ms, max_time: 50ms}
problems:
  - {match: urgent, priority: 3}
  - {match: long, job.time: 200ms}
  - {match: zero, priority: 0}
  - {match: paused, paused: true}
`), 0o644))
	r := newRig(t, dial{})
	config, err := configs.Load(configs.Schema{Games: r.registry.State().Games.Infos(), Strategies: search.Names()}, configs.Sources{File: path})
	check(t, err)
	check(t, r.registry.Reconfigure(t.Context(), config, func(_, _ *registry.State) error { return nil }))
	g := r.gym(Plan{}, map[string]int64{"plain": 1, "urgent": 1, "long": 1, "zero": unsolved, "paused": unsolved})
	// Time is what is shared, so jobs four times as long come a quarter as often.
	expectShares(t, g.run(170, nil), map[string]float64{"plain": 4.0 / 17, "urgent": 12.0 / 17, "long": 1.0 / 17, "zero": 0, "paused": 0})
	if status := g.Activity(records.KeyOf(g.refs["zero"])); status.Rest != api.Paused {
		t.Errorf("the status is %+v", status)
	}
}

func TestANewcomerGetsItsShareAndNoArrears(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"old": 1, "back": 1})
	g.run(2, nil)
	check(t, g.bests.Remove(t.Context(), records.KeyOf(g.refs["back"])))
	g.run(100, nil)
	g.add(games.File{Name: "back.dial"})
	g.refs["new"] = g.add(games.File{Name: "new.dial"})
	g.raise("new", 1, searched)
	expectShares(t, g.run(60, nil), map[string]float64{"old": 1.0 / 3, "back": 1.0 / 3, "new": 1.0 / 3})
}

func autoGym(t *testing.T, settings ...string) gym {
	return newRig(t, dial{}, append(append(settings, "strategy=auto"), evenJobs...)...).gym(Plan{}, map[string]int64{"a": 1e9})
}

// evenShares are those of strategies that have no scores to be rated by. They add up to total.
func (g gym) evenShares(total float64) map[string]float64 {
	strategies := search.For(g.part().Problem, "auto")
	shares := map[string]float64{}
	for _, strategy := range strategies {
		shares[strategy.Name] = total / float64(len(strategies))
	}
	return shares
}

// finding makes each job of one strategy gain.
func (g gym) finding(strategy, ancestor string) func(wire.Job) {
	return func(job wire.Job) {
		if job.Origin.Strategy == strategy {
			g.raise("a", 100, population.Origin{Strategy: strategy, Ancestor: ancestor})
		}
	}
}

func TestTimeFollowsTheStrategyThatGainsAndThenReturns(t *testing.T) {
	g := autoGym(t)
	expectShares(t, g.run(1000, nil), g.evenShares(1))

	g = autoGym(t)
	want := g.evenShares(1 - schedule.MaxEarned)
	want["walk"] += schedule.MaxEarned
	g.run(100, g.finding("walk", "")) // The first jobs are shorter.
	expectShares(t, g.run(300, g.finding("walk", "")), want)

	g.run(10_000, nil)
	expectShares(t, g.run(1000, nil), g.evenShares(1))
}

func TestTheAncestorSharesInTheCredit(t *testing.T) {
	alone := autoGym(t)
	builtOn := autoGym(t)
	without := alone.run(200, alone.finding("evolve", ""))
	with := builtOn.run(200, builtOn.finding("evolve", "archive"))
	if with["archive"] < without["archive"]+schedule.MaxEarned/4 || with["evolve"] < with["archive"] {
		t.Errorf("the shares are %v with an ancestor, and %v without", with, without)
	}
	if work := builtOn.activity().Work; work["archive"].Bests != 0 || work["evolve"].Bests == 0 {
		t.Errorf("the bests are counted as %+v", work)
	}
}

func TestJobsGrowAsAProblemStalls(t *testing.T) {
	for _, plan := range []Plan{{}, {Steps: 1 << 50}} {
		g := newRig(t, dial{}, "job.time=10ms", "job.max_time=1s", "job.steps=1000").gym(plan, map[string]int64{"a": 1})
		var lengths []time.Duration
		note := func(job wire.Job) { lengths = append(lengths, job.Time+time.Duration(job.Steps)*10*time.Microsecond) }
		g.run(500, note)
		if !slices.IsSorted(lengths) || lengths[0] != 10*time.Millisecond || lengths[499] != time.Second {
			t.Errorf("%+v: the jobs last %v", plan, lengths)
		}

		g = newRig(t, dial{}, "job.time=10ms", "job.max_time=1s", "job.steps=1000").gym(plan, map[string]int64{"a": 1})
		g.run(30, g.gaining(map[string]int64{"a": 1}))
		g.run(1, note)
		if lengths[500] >= lengths[30] {
			t.Errorf("%+v: after 30 gains a job lasts %v, and after none %v", plan, lengths[500], lengths[30])
		}
	}
}

func TestAShortBudgetReachesEveryProblem(t *testing.T) {
	g := newRig(t, dial{}).gym(Plan{Steps: 300}, map[string]int64{"a": unsolved, "b": 1, "c": 1})
	expectShares(t, g.run(3, nil), map[string]float64{"a": 1.0 / 3, "b": 1.0 / 3, "c": 1.0 / 3})
	g.expectJobs(0)
}

func TestAProblemThatAwaitsItsFirstVerdictGetsAnEvenShare(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"a": 100, "z": unsolved})
	g.state.find(g.refs["z"]).stats.Strategies[0].Kind.BestAnswer = func(games.Problem, []byte) []byte { return nil }
	expectShares(t, g.run(100, nil), map[string]float64{"a": 0.5, "z": 0.5})
}

func TestTheLastJobFitsWhatIsLeftOfTheCPUTime(t *testing.T) {
	const ms = time.Millisecond
	r := newRig(t, toygame.Tour{}, evenJobs...).begin(Plan{CPU: 140 * ms})
	r.add(street(0, 1, 2, 3))
	r.join("laptop", 1)
	var used time.Duration
	r.state.run.cpuUsed = func() time.Duration { return used }

	var lengths []time.Duration
	for next := r.makeJobs(r.random); !next.finished; next = r.makeJobs(r.random) {
		length := next.jobs[0].job.Time
		lengths = append(lengths, length)
		used += length + 10*ms // Judging and messages use some too.
		if r.makeJobs(r.random).finished {
			t.Fatal("the plan is done before its job")
		}
		r.finish(next.jobs[0], wire.Report{})
	}
	if want := []time.Duration{50 * ms, 50 * ms, 20 * ms}; !slices.Equal(lengths, want) {
		t.Errorf("the jobs last %v, want %v", lengths, want)
	}
}
