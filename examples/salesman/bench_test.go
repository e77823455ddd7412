package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/evofarm/evofarm/benchmarks/textbook"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

var (
	hot     = flag.Float64("hot", 12_000, "the first temperature of BenchmarkOneCooling, in hundredths")
	cold    = flag.Float64("cold", 2000, "its last temperature")
	seconds = flag.Int("seconds", 8, "its processor time")
)

// BenchmarkOneCooling is the textbook method on this game, for comparison with the farm's search.
func BenchmarkOneCooling(b *testing.B) {
	const optimum = 259_045_00
	data, err := os.ReadFile(testenv.Shared(b, "contests", "tsp", "problems", "pr1002.tsp"))
	if err != nil {
		b.Fatal(err)
	}
	problem, err := salesman{}.Load(b.Context(), games.Source{File: games.File{Name: "pr1002.tsp", Data: data}})
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 0))
	gaps := 0.0
	for b.Loop() {
		answer, err := textbook.Cooling{Hot: *hot, Cold: *cold}.Solve(salesman{}.Info(), problem, textbook.Budget{CPU: time.Duration(*seconds) * time.Second}, random)
		if err != nil {
			b.Fatal(err)
		}
		verdict, err := problem.Judge(b.Context(), answer)
		if err != nil {
			b.Fatal(err)
		}
		gaps += 100 * (float64(verdict.Score)/optimum - 1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(gaps/float64(b.N), "%-above-optimum")
}
