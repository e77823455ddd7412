package search

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/evofarm/evofarm/population"
)

// A testFarm runs one strategy's rounds as a coordinator and a worker would. A nanosecond stands for a step.
type testFarm struct {
	t        *testing.T
	task     Task
	strategy Strategy
	planner  Planner
	random   *rand.Rand
	slots    int
	// left is the steps that the run has left, or 0 if it has no end.
	left, round int64

	members population.Population
	best    Find
	finds   []Find
}

func newTestFarm(t *testing.T, task Task, slots int, steps int64) *testFarm {
	f := &testFarm{t: t, task: task, slots: slots, left: steps, round: 10_000, random: rand.New(rand.NewPCG(task.Origin.Seed, 1))}
	f.strategy = For(task.Problem, task.Origin.Strategy)[0]
	f.task.Tuning.Job.Megabytes = 64
	f.task.Tuning.Population.Shared = true
	f.task.Live = NewLive(slots)
	f.restart(nil)
	return f
}

func (f *testFarm) restart(state []byte) {
	if f.strategy.NewPlanner != nil {
		f.planner = f.strategy.NewPlanner(f.task.Game, f.task.Problem, state)
	}
}

func (f *testFarm) plan() Task {
	task := f.task
	if len(f.finds) > 0 {
		task.Best = new(f.best.Score)
	}
	round := time.Duration(f.round)
	budget := Budget{Round: round, Shortest: round / 2, Longest: time.Hour, Slots: f.slots, Left: time.Duration((f.left + int64(f.slots) - 1) / int64(f.slots))}
	planned := f.strategy.Plan(f.planner, Draw{Members: f.members, Direction: task.Game.Direction, Tuning: task.Tuning, Best: task.Best, Random: f.random}, budget)
	task.Parents, task.Plan, task.Steps = planned.Parents, planned.Plan, int64(planned.Length)
	task.Origin.Seed = f.random.Uint64()
	if f.left > 0 {
		task.Steps = min(task.Steps, f.left)
		f.left -= task.Steps
	}
	return task
}

func (f *testFarm) finish(task Task) {
	f.t.Helper()
	task.Improved = func(find Find) {
		if len(f.finds) == 0 || task.Game.Direction.Better(find.Score, f.best.Score) {
			f.best = find
		}
		f.finds = append(f.finds, find)
	}
	outcome, err := Run(f.t.Context(), task)
	if err != nil {
		f.t.Fatal(err)
	}
	if f.planner != nil {
		f.planner.Learn(outcome.Results)
	}
	f.add(outcome.Survivors...)
}

func (f *testFarm) add(members ...population.Member) {
	f.members = f.members.Merge(members, f.task.Game.Direction, population.Limits{Members: 64, Bytes: 1 << 20})
}

// run keeps every slot busy until the steps are used, and shows each round to watch, unless that is nil.
func (f *testFarm) run(watch func(Task)) Find {
	f.t.Helper()
	var running []Task
	for f.left > 0 || len(running) > 0 {
		for f.left > 0 && len(running) < f.slots {
			running = append(running, f.plan())
			if watch != nil {
				watch(running[len(running)-1])
			}
		}
		f.finish(running[0])
		running = running[1:]
	}
	return f.best
}
