package coordinator

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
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
		g.rig = g.restart(dial{})
		g.join("laptop", 1, 1)
		g.d = g.dispatcher(Plan{})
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
		"by a reference":  {rankedDial{}, known.Scores{"small": "1000000000", "large": "1000"}, 100, least, most},
		"with a decimal":  {rankedDial{dial{decimals: 2}}, known.Scores{"small": "10000.005"}, 100, (1 - least) / 2, (1 - least) / 2},
		"a zero record":   {rankedDial{}, known.Scores{"small": "0"}, 100, least, most},
		"nothing to gain": {dial{}, nil, 0, 1.0 / 3, 1.0 / 3},
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t, test.game, evenJobs...).gym(Plan{}, map[string]int64{"small": 1e6, "large": 1e9, "stuck": 1e6})
			g.SetKnown(test.records)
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
job: {time: 50ms, max_time: 50ms}
problems:
  - {match: urgent, priority: 3}
  - {match: long, job.time: 200ms}
  - {match: zero, priority: 0}
  - {match: paused, paused: true}
`), 0o644))
	r := newRig(t, dial{})
	config, err := configs.Load(configs.Schema{Games: r.games().Infos(), Strategies: search.Names()}, configs.Sources{File: path})
	check(t, err)
	check(t, r.Reconfigure(t.Context(), config))
	g := r.gym(Plan{}, map[string]int64{"plain": 1, "urgent": 1, "long": 1, "zero": unsolved, "paused": unsolved})
	// Time is what is shared, so jobs four times as long come a quarter as often.
	expectShares(t, g.run(170, nil), map[string]float64{"plain": 4.0 / 17, "urgent": 12.0 / 17, "long": 1.0 / 17, "zero": 0, "paused": 0})
	if status := g.statusOf(g.file(fileKey{"tour", "zero"})); status.Rest != Paused {
		t.Errorf("the status is %+v", status)
	}
}

func TestANewcomerGetsItsShareAndNoArrears(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"old": 1, "back": 1})
	g.run(2, nil)
	check(t, g.Remove(t.Context(), "back"))
	g.run(100, nil)
	g.add(games.File{Name: "back.dial"}, Unchanged)
	g.refs["new"] = g.add(games.File{Name: "new.dial"}, New)
	g.raise("new", 1, searched)
	expectShares(t, g.run(60, nil), map[string]float64{"old": 1.0 / 3, "back": 1.0 / 3, "new": 1.0 / 3})
}
