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
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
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

// BenchmarkCandidate compares anneal with a bare loop of Change and Undo on the same module.
func BenchmarkCandidate(b *testing.B) {
	b.Run("quick start", benchmarkQuickStart)
	b.Run("slow start", benchmarkSlowStart)
}

func benchmarkQuickStart(b *testing.B) {
	const steps = 1_000_000
	options := tourOptions(b, 100)
	game := open(b, options)
	j := newJob(b, game, must(game.Load(b.Context(), text("circle")))(b), "anneal", steps)
	candidate := startCandidate(b, loadHere(b, options))
	var inJob, inLoop time.Duration
	for b.Loop() {
		start := cputime.Process()
		must(j.run(b))(b)
		middle := cputime.Process()
		climb(candidate, steps)
		inJob += middle - start
		inLoop += cputime.Process() - middle
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N)*steps/inLoop.Seconds(), "loop-steps/cpu-s")
	b.ReportMetric(float64(inLoop)/float64(inJob), "job/loop")
}

// benchmarkSlowStart gives each side the same processor time, which includes its starts.
func benchmarkSlowStart(b *testing.B) {
	const (
		length = 20 * time.Second
		batch  = 10_000
		// This many turns take about a second. The metric cpu-s/start has the true time.
		spin = "-DSLOW_START=2000000000"
	)
	options := tourOptions(b, 100, spin)
	game := open(b, options)
	remote := must(game.Load(b.Context(), text("circle")))(b)
	local := loadHere(b, options)
	var jobSteps, loopSteps int64
	var starting time.Duration
	for b.Loop() {
		jobSteps += annealFor(b, newJob(b, game, remote, "anneal", 0), length)
		began := cputime.Process()
		candidate := startCandidate(b, local)
		starting += cputime.Process() - began
		for ; cputime.Process()-began < length; loopSteps += batch {
			climb(candidate, batch)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(starting.Seconds()/float64(b.N), "cpu-s/start")
	b.ReportMetric(float64(jobSteps)/float64(loopSteps), "job/loop")
}

// annealFor schedules rounds as a farm with one slot and a budget of processor time does.
func annealFor(b *testing.B, j *job, whole time.Duration) (steps int64) {
	var queue schedule.Problems
	var problem schedule.Problem
	queue.Enrol(&problem, 1, search.For(j.Problem, "anneal"))
	rounds := newPlannedJob(j)
	j.TimeIsCPU = true
	began := cputime.Process()
	for left := whole; left > 0; left = whole - (cputime.Process() - began) {
		strategy := problem.NextStrategy()
		j.Time = rounds.plan(problem.Budget(strategy, j.Tuning.Job, schedule.Supply{Slots: 1, Problems: 1, Whole: whole, Left: left}))
		outcome := rounds.run(b)
		setUp := time.Duration(outcome.SetUp * float64(j.Time))
		strategy.NoteSetUp(setUp)
		queue.Charge(&problem, strategy, max(j.Time, setUp))
		steps += outcome.Steps
	}
	return steps
}

// loadHere runs the module in this process.
func loadHere(b *testing.B, options Options) *guest.Problem {
	module := must(guest.Compile(b.Context(), guest.Options{Path: options.Module, Assets: options.Assets, Megabytes: 64}))(b)
	return must(module.Load(b.Context(), text("circle").File))(b)
}

func startCandidate(b *testing.B, problem *guest.Problem) games.Candidate {
	return must(problem.NewCandidate(nil, games.Weights{}, rand.New(rand.NewPCG(1, 0))))(b)
}

func climb(candidate games.Candidate, steps int) {
	for range steps {
		floor := candidate.Merit()
		if candidate.Change(floor); candidate.Merit() < floor {
			candidate.Undo()
		}
	}
}
