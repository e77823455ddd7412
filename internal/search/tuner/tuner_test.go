package tuner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A fitness is one trial of some values.
type fitness func(values []float64, seed uint64) float64

// evolve is a farm on which each slot has one batch running.
func evolve(parameters []games.Parameter, try fitness, trials, slots int, random *rand.Rand) []float64 {
	type job struct {
		evidence  Evidence
		sampledAt float64
	}
	p := New(parameters, games.Defaults(parameters))
	batch := make([]MirroredPair, 4)
	var running []job
	for trials > 0 || len(running) > 0 {
		if trials <= 0 || len(running) == slots {
			ended := random.IntN(len(running))
			p.Learn(parameters, running[ended].evidence, running[ended].sampledAt)
			running = slices.Delete(running, ended, ended+1)
			continue
		}
		next := job{sampledAt: p.PairCount}
		seed := random.Uint64()
		for i := range batch {
			batch[i] = p.Sample(parameters, random)
			batch[i].Fitness = [2]float64{try(batch[i].Values[0], seed), try(batch[i].Values[1], seed)}
		}
		next.evidence.AddBatch(batch)
		running = append(running, next)
		trials -= 2 * len(batch)
	}
	return p.Best(parameters)
}

// dials returns a noisy problem, and the share of games that some values win against its defaults.
func dials(tb testing.TB, count int, seed uint64) (parameters []games.Parameter, try fitness, winRate func([]float64) float64) {
	tb.Helper()
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	problem, err := toygame.Dials{}.Load(tb.Context(), games.Source{File: toygame.Panel("panel", count, seed)})
	must(err)
	tunable := problem.(games.Tunable)
	try = func(values []float64, seed uint64) float64 {
		won, err := tunable.Try(tb.Context(), games.Trial{Values: values, Seed: seed})
		must(err)
		return won
	}
	return tunable.Parameters(), try, func(values []float64) float64 {
		verdict, err := problem.Judge(tb.Context(), tunable.Answer(values))
		must(err)
		return float64(verdict.Score) / 1000
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestWinsAndLossesAreEnoughOnFewSlotsOrMany(t *testing.T) {
	parameters, try, winRate := dials(t, 30, 1)
	for _, slots := range []int{2, 200} {
		if rate := winRate(evolve(parameters, try, 16_000, slots, seeded(1))); rate < 0.8 {
			t.Errorf("on %d slots, the result wins %.3f of its games", slots, rate)
		}
	}
}

func TestEveryKindOfParameterIsFoundAndOnlyAllowedValuesAreTried(t *testing.T) {
	parameters := []games.Parameter{
		{Name: "plain", Default: -5, Min: -10, Max: 10},
		{Name: "at_its_end", Default: 0.5, Min: 0.123456789, Max: 1},
		{Name: "ratio", Default: 1000, Min: 0.001, Max: 1000, Ratio: true},
		{Name: "whole", Default: 0, Min: 0, Max: 20, Whole: true},
		{Name: "whole_ratio", Default: 1, Min: 1, Max: 1000, Whole: true, Ratio: true},
		{Name: "switch", Default: 0, Min: 0, Max: 1, Whole: true},
		{Name: "fixed", Default: 3, Min: 3, Max: 3},
		{Name: "fixed_whole", Default: 3, Min: 3, Max: 3, Whole: true},
	}
	want := []float64{3, 0.123456789, 0.02, 13, 40, 1, 3, 3}
	try := func(values []float64, seed uint64) (fitness float64) {
		for i, parameter := range parameters {
			if parameter.Nearest(values[i]) != values[i] {
				t.Fatalf("%s is tried at %v", parameter.Name, values[i])
			}
			fitness -= math.Abs(axis(parameter).place(values[i]) - axis(parameter).place(want[i]))
		}
		// Neither the scale of fitness nor the luck of a seed may matter.
		return 1e6 * (fitness + float64(seed%100))
	}
	got := evolve(parameters, try, 8000, 2, seeded(1))
	for i, parameter := range parameters {
		if math.Abs(got[i]/want[i]-1) > 0.06 || parameter.Nearest(got[i]) != got[i] {
			t.Errorf("%s is %v, want %v", parameter.Name, got[i], want[i])
		}
	}
}

func TestAPlateauIsLeft(t *testing.T) {
	parameters := []games.Parameter{{Default: 0, Min: 0, Max: 1}}
	try := func(values []float64, _ uint64) float64 { return max(0, values[0]-0.65) }
	if got := evolve(parameters, try, 4000, 1, seeded(1)); got[0] < 0.9 {
		t.Errorf("the value is %v, want nearly 1", got[0])
	}
}

func TestUnsoundEvidenceChangesNothing(t *testing.T) {
	parameters := []games.Parameter{{Default: 1.0 / 3, Min: 0, Max: 1}}
	p := New(parameters, games.Defaults(parameters))
	for _, evidence := range []Evidence{
		{},
		{Slope: []float64{1, 1}, Curvature: []float64{1, 1}, Pairs: 99, Squares: 1},
		{Slope: []float64{math.NaN()}, Curvature: []float64{1}, Pairs: 99, Squares: 1},
		{Slope: []float64{1}, Curvature: []float64{1}, Pairs: math.Inf(1), Squares: 1},
		{Slope: []float64{1}, Curvature: []float64{1}, Pairs: 99, Squares: -1},
	} {
		p.Learn(parameters, evidence, 0)
		if p.PairCount != 0 || p.Best(parameters)[0] != 1.0/3 {
			t.Fatalf("%+v leads to %+v", evidence, p)
		}
	}
	if !p.Fits(parameters) || p.Fits(append(parameters, parameters...)) {
		t.Error("a population must fit its own parameters, and no more")
	}
}
