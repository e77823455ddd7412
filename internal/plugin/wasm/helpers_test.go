package wasm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func open(tb testing.TB, options Options) *Game {
	tb.Helper()
	options.Info.Name = "mygame"
	options.Info.AnswerEnding = ".moves"
	game := must(Open(tb.Context(), options))(tb)
	tb.Cleanup(func() { _ = game.Close() })
	return game
}

func text(problem string) games.Source {
	return games.Source{File: games.File{Name: "p.board", Data: []byte(problem)}}
}

func board(tb testing.TB, name string) games.Source {
	return text(string(must(os.ReadFile(filepath.Join(wasmtest.Templates(), "common", "problems", name+".board")))(tb)))
}

// A job is a task, and the last of its finds.
type job struct {
	search.Task
	best search.Find
}

func newJob(tb testing.TB, game games.Game, problem games.Problem, strategy string, steps int64) *job {
	info := game.Info()
	config := must(configs.Load(configs.Schema{Games: []games.Info{info}, Strategies: search.Names()}, configs.Sources{}))(tb)
	j := &job{Task: search.Task{
		Game: info, Problem: problem, Tuning: config.Tuning(info.Name, "p"),
		Origin: population.Origin{Strategy: strategy, Seed: 1}, Steps: steps,
	}}
	j.Improved = func(find search.Find) { j.best = find }
	return j
}

func (j *job) run(tb testing.TB) (search.Outcome, error) { return search.Run(tb.Context(), j.Task) }
