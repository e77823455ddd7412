package tuner

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/evofarm/evofarm/games"
)

type optimiser func(parameters []games.Parameter, try fitness, trials int, random *rand.Rand) []float64

// BenchmarkOptimisers reports how often the result beats the defaults, as the mean of ten problems.
func BenchmarkOptimisers(b *testing.B) {
	onSlots := func(slots int) optimiser {
		return func(parameters []games.Parameter, try fitness, trials int, random *rand.Rand) []float64 {
			return evolve(parameters, try, trials, slots, random)
		}
	}
	const problems, dialCount = 10, 30
	for _, rival := range []struct {
		name     string
		optimise optimiser
	}{
		{"tune", onSlots(2)}, {"tune_200_slots", onSlots(200)},
		{"cma_14x8", cma(14, 8)}, {"cma_50x1", cma(50, 1)}, {"cma_50x4", cma(50, 4)}, {"cma_200x1", cma(200, 1)},
		{"climb_20", climb(20)}, {"climb_100", climb(100)},
	} {
		for _, trials := range []int{2000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", rival.name, trials), func(b *testing.B) {
				var sum float64
				for b.Loop() {
					sum = 0
					for seed := range uint64(problems) {
						parameters, try, winRate := dials(b, dialCount, seed)
						sum += winRate(rival.optimise(parameters, try, trials, seeded(seed)))
					}
				}
				b.ReportMetric(100*sum/problems, "%won")
			})
		}
	}
}

// cma is gonum's CMA-ES, with some seeds shared by each generation and the same
// first spreads. Its result is the mean of the last generation.
func cma(size, seeds int) optimiser {
	return func(parameters []games.Parameter, try fitness, trials int, random *rand.Rand) []float64 {
		start := New(parameters, games.Defaults(parameters))
		var covariance mat.Cholesky
		covariance.Factorize(mat.NewDiagDense(len(parameters), floats.MulTo(slices.Clone(start.Spread), start.Spread, start.Spread)))
		tried := 0
		mean := make([]float64, len(parameters))
		firstSeed := uint64(0)
		loss := func(places []float64) (loss float64) {
			if tried%size == 0 {
				firstSeed = random.Uint64()
				clear(mean)
			}
			tried++
			floats.AddScaled(mean, 1/float64(size), places)
			for i := range uint64(seeds) {
				loss -= try(valuesAt(parameters, places), firstSeed+i)
			}
			return loss
		}
		settings := &optimize.Settings{FuncEvaluations: trials / seeds / size * size, Converger: optimize.NeverTerminate{}}
		// It ends only by running out of evaluations, which counts as an error.
		_, _ = optimize.Minimize(optimize.Problem{Func: loss}, start.Mean, settings,
			&optimize.CmaEsChol{Population: size, InitCholesky: &covariance, InitStepSize: 1, ForgetBest: true, Src: random})
		return valuesAt(parameters, mean)
	}
}

// climb keeps a mutant that beats its parent on some shared seeds.
func climb(seeds int) optimiser {
	return func(parameters []games.Parameter, try fitness, trials int, random *rand.Rand) []float64 {
		values := games.Defaults(parameters)
		for range trials / seeds / 2 {
			mutant := New(parameters, values).Sample(parameters, random).Values[0]
			lead := 0.0
			for range seeds {
				seed := random.Uint64()
				lead += try(mutant, seed) - try(values, seed)
			}
			if lead > 0 {
				values = mutant
			}
		}
		return values
	}
}

func valuesAt(parameters []games.Parameter, places []float64) (values []float64) {
	for i, parameter := range parameters {
		values = append(values, axis(parameter).value(places[i]))
	}
	return values
}
