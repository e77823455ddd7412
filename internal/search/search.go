// Package search holds the strategies: the ways to turn parents and a budget
// into new members. They do no I/O and know no particular game.
package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Strategy is one way to search.
type Strategy struct {
	Name string
	// suits reports whether a problem has the parts that the strategy needs.
	suits func(games.Problem) bool
	// candidates narrows a population to the members that are of use as
	// parents, and says how many to draw.
	candidates func(population.Population, games.Direction, configs.Tuning) (population.Population, int)
	search     func(*run)
}

var strategies = []Strategy{walk, evolve}

// Names lists the values that the strategy setting may have.
func Names() []string {
	names := make([]string, len(strategies))
	for i, strategy := range strategies {
		names[i] = strategy.Name
	}
	return names
}

// For returns the strategies that a setting allows and that suit the problem.
func For(problem games.Problem, setting string) []Strategy {
	return slices.DeleteFunc(slices.Clone(strategies), func(s Strategy) bool {
		return s.Name != setting || !s.suits(problem)
	})
}

// Candidates returns the members from which to draw a job's parents, and how
// many to draw.
func (s Strategy) Candidates(members population.Population, direction games.Direction, tuning configs.Tuning) (population.Population, int) {
	return s.candidates(members, direction, tuning)
}

func playable(problem games.Problem) bool {
	_, ok := problem.(games.Playable)
	return ok
}

// MemberBytes bounds the parents or survivors of one job, so that a message
// normally has room for them.
const MemberBytes = 192 << 10

// A Task is one run of a strategy.
type Task struct {
	Game    games.Info
	Problem games.Problem
	Tuning  configs.Tuning
	Parents []population.Parent
	// Origin names the strategy and the seed, and is stamped on what is found.
	Origin population.Origin
	// Steps is the budget, and with it the run reads no clock. Zero means until
	// the context ends.
	Steps int64
	// Best is the score to beat, or nil if there is none.
	Best *int64
	// Improved is called with answers that beat Best and each other: now and
	// then while the search runs, and with the last before Run returns.
	Improved func(Find)
}

// A Find is an answer with the score that the search believes it has.
type Find struct {
	Answer []byte
	Score  int64
	Origin population.Origin
}

// An Outcome is what a task leaves, apart from its finds.
type Outcome struct {
	Survivors []population.Member
	Steps     int64
	// Copies counts, for each of the game's events, the extra copies it earned.
	Copies []int64
}

// Run searches until the task's steps are used or ctx ends.
func Run(ctx context.Context, task Task) (Outcome, error) {
	suitable := For(task.Problem, task.Origin.Strategy)
	if len(suitable) != 1 {
		return Outcome{}, fmt.Errorf("no strategy %q suits the game %s", task.Origin.Strategy, task.Game.Name)
	}
	r := newRun(task)
	defer r.watch(ctx)()
	// Deferred, so that a game that panics does not take a best with it.
	defer r.report()

	start := r.start()
	r.consider(start)
	if !start.state.Done() {
		suitable[0].search(r)
	}
	r.report()
	r.keepBest()
	return Outcome{Survivors: r.survivors, Steps: r.steps, Copies: r.copies}, nil
}

// Adopt makes a member of an answer from outside the search. It is not ok if
// the game has no states, or cannot read the answer as a trace.
func Adopt(task Task, answer []byte) (member population.Member, ok bool) {
	if !playable(task.Problem) {
		return member, false
	}
	r := newRun(task)
	moves, err := r.simulator.Trace(answer)
	if err != nil {
		return member, false
	}
	member = r.member(r.replay(moves))
	member.Origin = task.Origin
	return member, true
}
