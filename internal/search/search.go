// Package search holds the strategies: the ways to turn parents and a budget
// into new members. They do no I/O and know no particular game.
package search

import (
	"context"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// memberBytes bounds the parents or survivors of one job, so that a message
// normally has room for them.
const memberBytes = 192 << 10

// A Task is the input of one job of a strategy.
type Task struct {
	Game    games.Info
	Problem games.Problem
	Tuning  configs.Tuning
	Parents []population.Parent
	// Origin names the strategy and the seed, and is stamped on what is found.
	Origin population.Origin
	// Steps is the budget, and with it the search reads no clock. Zero means Time or, without
	// that, until the context ends.
	Steps int64
	Time  time.Duration
	// TimeIsCPU means that Time is processor time.
	TimeIsCPU bool
	// Best is the score to beat, or nil if there is none.
	Best *int64
	// Plan is from the strategy's Planner. Without one, the round is a whole search.
	Plan []byte
	// Live may have candidates from earlier rounds. ProblemKey tells them from those of other problems.
	Live       *Live
	ProblemKey string
	// Improved is called with answers that beat Best and each other: now and
	// then while a timed search runs, and with the last before Run returns.
	Improved func(Find)
	// VerdictTime is about how long the judge takes on one answer, or 0. A slow judge makes Improved rarer.
	VerdictTime time.Duration
}

// A Find is an answer with the score that the search believes it has.
type Find struct {
	Answer []byte
	Score  int64
	Origin population.Origin
}

// Agrees reports whether the score that a strategy believed is as near to the judge's as the contract asks.
func Agrees(strategy string, claimed, judged int64) bool {
	return claimed == judged || strategy == annealName && games.WithinDrift(claimed, judged)
}

// An Outcome is the result of a task, apart from the answers given to Task.Improved.
type Outcome struct {
	Survivors []population.Member
	Steps     int64
	// Copies counts, for each of the game's events, the extra copies it earned.
	Copies []int64
	// Results are for the strategy's Planner.
	Results []byte
	// SetUp is the share of the round that any round would have needed before it could search. It may be above 1.
	SetUp float64
	// Midway means that the round was part of a search whose result is still to come.
	Midway bool
	// LiveIDs name the candidates that were left in Task.Live.
	LiveIDs []uint64
	// RemoteCPU is the processor time that another process used for a Remote. It is set even with an error.
	RemoteCPU time.Duration
}

// Run searches until the task's budget is used or ctx ends.
func Run(ctx context.Context, task Task) (Outcome, error) {
	suitable := For(task.Problem, task.Origin.Strategy)
	if len(suitable) != 1 {
		return Outcome{}, fmt.Errorf("no strategy %q can search the game %s", task.Origin.Strategy, task.Game.Name)
	}
	if remote, ok := task.Problem.(Remote); ok {
		return remote.Search(ctx, task)
	}
	r := &runner{Task: task, untimed: ctx}
	defer r.watch(ctx)()
	r.prepare()
	defer r.trails.borrowBuffers()()
	// Deferred, so that the best answer is reported even if the game panics.
	defer r.report()

	hasMoves := r.simulator == nil || r.considerStart()
	r.setUp = r.elapsed()
	if hasMoves {
		suitable[0].search(r)
	}
	if r.failure != nil {
		return Outcome{}, r.failure
	}
	r.report()
	r.keepBest()
	return Outcome{Survivors: r.survivors, Steps: r.steps, Copies: r.copies, Results: r.results, SetUp: r.setUp, Midway: r.midway, LiveIDs: r.liveIDs}, nil
}

// considerStart scores the empty trace, and reports whether there is any other.
func (r *runner) considerStart() bool {
	start := r.start()
	r.consider(start)
	return !start.state.Done()
}

// AnswerOf returns a member as the judge would read it.
func AnswerOf(task Task, member population.Member) ([]byte, error) {
	if remote, ok := task.Problem.(Remote); ok && HasMoves(task.Problem) {
		return remote.Write(member.Trace.Moves())
	}
	return newRunner(task).answerOf(&member), nil
}

// Adopt makes a member of a judged answer from outside the search. It is not ok
// if the game cannot read the answer as a trace.
func Adopt(task Task, answer []byte, score int64) (member population.Member, ok bool) {
	if remote, ok := task.Problem.(Remote); ok {
		return remote.Adopt(task, answer, score)
	}
	return newRunner(task).memberOf(best{answer: answer, score: score, origin: task.Origin})
}
