package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// A source draws one lead on a problem.
type source func(random *rand.Rand, problem int) float64

func jump(random *rand.Rand, chance, size float64) float64 {
	if random.Float64() < chance {
		return size
	}
	return 0
}

const comparisons = 400

// luck is two standard errors of a simulated rate that is truly the risk.
var luck = 2 * math.Sqrt(alpha*(1-alpha)/comparisons)

// simulate returns the share of many comparisons whose estimates pass a test.
func simulate(problems, runs int, draw source, test func(Estimate) bool) float64 {
	random := rand.New(rand.NewPCG(7, 0))
	passed := 0
	for range comparisons {
		leads := make([][]float64, problems)
		for problem := range leads {
			for range runs {
				leads[problem] = append(leads[problem], draw(random, problem))
			}
		}
		if test(estimate(leads)) {
			passed++
		}
	}
	return float64(passed) / comparisons
}

func TestEqualSidesSeldomGetAVerdict(t *testing.T) {
	testenv.Slow(t)
	for name, score := range map[string]source{
		"normal":       func(r *rand.Rand, _ int) float64 { return r.NormFloat64() },
		"skewed":       func(r *rand.Rand, _ int) float64 { return min(100, math.Exp(1.5*r.NormFloat64())) },
		"win or not":   func(r *rand.Rand, _ int) float64 { return jump(r, 0.5, 30) },
		"rare jumps":   func(r *rand.Rand, _ int) float64 { return jump(r, 0.05, 60) + jump(r, 0.2, 0.5) },
		"one dominant": func(r *rand.Rand, problem int) float64 { return r.ExpFloat64() / math.Pow(10, float64(problem)) },
	} {
		t.Run(name, func(t *testing.T) {
			equal := func(r *rand.Rand, problem int) float64 { return score(r, problem) - score(r, problem) }
			for _, size := range [][2]int{{1, 2}, {1, 4}, {1, 20}, {3, 2}, {10, 1}, {8, 5}} {
				if rate := simulate(size[0], size[1], equal, func(e Estimate) bool { return e.Verdict() != Unclear }); rate > alpha+luck {
					t.Errorf("%d problems, %d runs: %.1f%% of the verdicts are false", size[0], size[1], 100*rate)
				}
			}
		})
	}
}

func TestTheIntervalCoversTheTrueMean(t *testing.T) {
	testenv.Slow(t)
	for name, test := range map[string]struct {
		draw source
		mean float64
	}{
		"unlike problems":   {func(r *rand.Rand, problem int) float64 { return float64(problem) * (1 + r.NormFloat64()) }, 3.5},
		"jumps for one":     {func(r *rand.Rand, _ int) float64 { return jump(r, 0.08, 50) }, 4},
		"jumps against ebb": {func(r *rand.Rand, _ int) float64 { return jump(r, 0.1, 20) - 2 }, 0},
		"skewed":            {func(r *rand.Rand, _ int) float64 { return -5 * r.ExpFloat64() }, -5},
	} {
		if rate := simulate(8, 5, test.draw, func(e Estimate) bool { return e.Low <= test.mean && test.mean <= e.High }); rate < 1-alpha {
			t.Errorf("%s: only %.1f%% of the intervals cover it", name, 100*rate)
		}
	}
}

func TestARealLeadIsFound(t *testing.T) {
	testenv.Slow(t)
	for want, draw := range map[Verdict]source{
		ABetter: func(r *rand.Rand, _ int) float64 { return 0.6 + r.NormFloat64() },
		BBetter: func(r *rand.Rand, problem int) float64 { return jump(r, 0.7*float64(problem%2), -20) + jump(r, 0.2, 1) },
	} {
		if rate := simulate(8, 5, draw, func(e Estimate) bool { return e.Verdict() == want }); rate < 0.85 {
			t.Errorf("only %.1f%% of the verdicts are that %s", 100*rate, want)
		}
	}
}

func TestTheFewestWinsThatCount(t *testing.T) {
	for wins, want := range map[int]Verdict{MinWins - 1: Unclear, MinWins: ABetter} {
		if e := estimate([][]float64{slices.Repeat([]float64{0.1}, wins)}); e.Verdict() != want {
			t.Errorf("%d wins give %+v", wins, e)
		}
	}
}

func TestWorkedExamples(t *testing.T) {
	// The standard error is the root of 1/3 + 1/3, halved, and t on 4 degrees is 2.7764.
	if got := welchMargin([][]float64{{1, 2, 3}, {11, 12, 13}}); math.Abs(got-1.1335) > 1e-4 {
		t.Errorf("the margin is %v", got)
	}
	if e := estimate([][]float64{{8}, {0, -4, 4, -8}}); e.Mean != 3 || e.Wins != 2 || e.Ties != 1 || e.Losses != 2 {
		t.Errorf("problems with unequal runs give %+v", e)
	}
	if e := estimate([][]float64{make([]float64, 100)}); e.Low != -e.High || math.Abs(e.High-2.95) > 0.01 {
		t.Errorf("100 ties give %+v", e)
	}
	if e := estimate(nil); e != (Estimate{Low: -100, High: 100}) {
		t.Errorf("no runs give %+v", e)
	}
}

func TestTiesBoundTheShareOfPairsThatDiffer(t *testing.T) {
	for e, want := range map[Estimate]float64{{Ties: 6}: 0.393, {Wins: 1, Ties: 19}: 0.216, {Losses: 3}: 1} {
		if got := e.MaxDifferingShare(); math.Abs(got-want) > 1e-3 {
			t.Errorf("%+v gives %v, want %v", e, got, want)
		}
	}
}

func TestLeadsThatCancelOutHaveTheMeanZero(t *testing.T) {
	if e := estimate([][]float64{{0.1}, {0.2}, {-0.3}, {0}}); e.Mean != 0 {
		t.Errorf("got %+v", e)
	}
}
