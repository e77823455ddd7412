package wasm

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/newgame/templates/go/rules"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/process/cputime"
)

// BenchmarkTemplates gives the same jobs to the three templates in turn. Processor
// time is that of this process and its children, so it includes the pipe.
func BenchmarkTemplates(b *testing.B) {
	const stepsPerJob = 50_000
	templates := []struct {
		language string
		game     games.Game
	}{
		{"go", rules.New()},
		{"c", open(b, Options{Module: wasmtest.Template(b, "c")})},
		{"rust", open(b, Options{Module: wasmtest.Template(b, "rust")})},
	}
	for _, name := range []string{"small", "large"} {
		for _, strategy := range []string{"walk", "evolve", "archive", "beam"} {
			b.Run(name+"/"+strategy, func(b *testing.B) {
				jobs := make([]*job, len(templates))
				used := make([]time.Duration, len(templates))
				for i, template := range templates {
					problem := must(template.game.Load(b.Context(), board(b, name)))(b)
					jobs[i] = newJob(b, template.game, problem, strategy, stepsPerJob)
				}
				for b.Loop() {
					for i, j := range jobs {
						j.Origin.Seed++
						before := cputime.Process()
						must(j.run(b))(b)
						used[i] += cputime.Process() - before
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(b.N)*stepsPerJob/used[0].Seconds(), "go-steps/cpu-s")
				for i := 1; i < len(templates); i++ {
					b.ReportMetric(float64(used[0])/float64(used[i]), templates[i].language+"/go")
				}
			})
		}
	}
}

// BenchmarkRequests measures the overhead of a request, in both processes.
func BenchmarkRequests(b *testing.B) {
	game := open(b, Options{Module: wasmtest.Template(b, "c")})
	problem := must(game.Load(b.Context(), board(b, "large")))(b)
	j := newJob(b, game, problem, "walk", 1)
	scene := problem.(games.Visible).NewScene()
	input := scene.Controls()[0].Input
	for _, operation := range []struct {
		name string
		run  func() error
	}{
		{"job", func() error { return errorOf(j.run(b)) }},
		{"judgement", func() error { return errorOf(problem.Judge(b.Context(), nil)) }},
		{"input", func() error { return scene.Clone().Play(input) }},
	} {
		b.Run(operation.name, func(b *testing.B) {
			before := cputime.Process()
			for b.Loop() {
				if err := operation.run(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64((cputime.Process()-before).Microseconds())/float64(b.N), "cpu-µs/op")
		})
	}
}

// BenchmarkCandidate compares an anneal job with a bare loop of Change and Undo on the same module.
func BenchmarkCandidate(b *testing.B) {
	const steps = 1_000_000
	asset, _ := circle(b, 100)
	options := Options{Module: wasmtest.C(b, "testdata/tour.cpp"), Info: games.Info{Direction: games.Minimise}, Assets: map[string]string{"circle": asset}}
	game := open(b, options)
	j := newJob(b, game, must(game.Load(b.Context(), text("circle")))(b), "anneal", steps)
	module := must(guest.Compile(b.Context(), guest.Options{Path: options.Module, Assets: options.Assets, Megabytes: 64}))(b)
	problem := must(module.Load(b.Context(), text("circle").File))(b)
	candidate := must(problem.NewCandidate(nil, games.Weights{}, rand.New(rand.NewPCG(1, 0))))(b)
	var inJob, inLoop time.Duration
	for b.Loop() {
		start := cputime.Process()
		must(j.run(b))(b)
		middle := cputime.Process()
		for range steps {
			floor := candidate.Merit()
			if candidate.Change(floor); candidate.Merit() < floor {
				candidate.Undo()
			}
		}
		inJob += middle - start
		inLoop += cputime.Process() - middle
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N)*steps/inLoop.Seconds(), "loop-steps/cpu-s")
	b.ReportMetric(float64(inLoop)/float64(inJob), "job/loop")
}
