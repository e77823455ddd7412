package dispatch

import (
	"context"
	"math"
	"strconv"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// dial is a game that every strategy suits, and in which a test sets the scores:
// an answer is its own.
type dial struct {
	numbers
	decimals int
}

func (d dial) Info() games.Info {
	info := toygame.Tour{}.Info()
	info.Direction = d.direction
	info.Decimals = d.decimals
	return info
}

func (d dial) Load(ctx context.Context, _ games.Source) (games.Problem, error) {
	source := games.Source{File: street(0, 1)}
	tour, err := toygame.Tour{}.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	circuit, err := toygame.Circuit{}.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return struct {
		games.Problem
		games.Playable
		games.Malleable
	}{d.numbers, tour.(games.Playable), circuit.(games.Malleable)}, nil
}

// rankedDial gives a point for reaching the reference, or a million without one.
type rankedDial struct{ dial }

func (rankedDial) Points(score int64, reference *int64) float64 {
	if reference == nil {
		return float64(score) / 1e6
	}
	return float64(score) / float64(*reference)
}

// A gym hands out jobs to one slot, and lets the test say what each finds.
type gym struct {
	rig
	refs   map[string]wire.Ref
	scores map[string]int64
}

// evenJobs makes a count of jobs a measure of time.
var evenJobs = []string{"job.time=50ms", "job.max_time=50ms"}

// unsolved stands in for the score of a problem that has none.
const unsolved = math.MinInt64

func (r rig) gym(plan Plan, scores map[string]int64) gym {
	g := gym{r.begin(plan), map[string]wire.Ref{}, map[string]int64{}}
	r.join("laptop", 1)
	for name, score := range scores {
		g.refs[name] = r.add(games.File{Name: name + ".dial"})
		if score != unsolved {
			g.raise(name, score, population.Origin{Strategy: "import"})
		}
	}
	return g
}

// raise claims a score that differs from the problem's last by some amount.
func (g gym) raise(name string, by int64, origin population.Origin) {
	g.t.Helper()
	g.scores[name] += by
	score := g.scores[name]
	_, err := g.Claim(g.t.Context(), wire.Claim{Problem: g.refs[name], Answer: strconv.AppendInt(nil, score, 10), Score: score, Origin: origin})
	check(g.t, err)
}

// run does some jobs, and returns the share of them that each problem and each
// strategy got.
func (g gym) run(jobs int, work func(wire.Job)) map[string]float64 {
	g.t.Helper()
	shares := map[string]float64{}
	for range jobs {
		next := g.nextJob()
		job := next.job
		if work != nil {
			work(job)
		}
		g.finish(next, wire.Report{Steps: max(1, job.Steps)})
		shares[job.Problem.Name] += 1 / float64(jobs)
		shares[job.Origin.Strategy] += 1 / float64(jobs)
	}
	return shares
}

// gaining makes each job on a problem raise its score by that problem's amount.
func (g gym) gaining(amounts map[string]int64) func(wire.Job) {
	return func(job wire.Job) {
		if by := amounts[job.Problem.Name]; by != 0 {
			g.raise(job.Problem.Name, by, job.Origin)
		}
	}
}

func expectShares(t *testing.T, got, want map[string]float64) {
	t.Helper()
	for name, share := range want {
		if math.Abs(got[name]-share) > 0.03 || (got[name] == 0) != (share == 0) {
			t.Errorf("%s gets %.3f of the time, want %.3f", name, got[name], share)
		}
	}
}
