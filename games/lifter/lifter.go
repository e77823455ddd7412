// Package lifter is Lambda Lifter, the game of the ICFP Contest 2012, with its four
// extensions: flooding, trampolines, beards and higher-order rocks (horocks).
//
// A robot digs through a mine, gathers lambdas, dodges falling rocks and leaves by a
// lift. The rules are implemented twice: simply by the judge (judge.go), and for speed
// by the state that searches use (state.go, robot.go, rocks.go, beards.go). The two
// share only the parsing of mines and routes.
//
// The other files help the search. guide.go rates a state by what the robot can still
// reach (reachability.go). candidate.go improves a route by random edits (propose.go).
// A routeBuilder (builder.go) plays each edit, along paths from an A* search
// (pathfinder.go).
package lifter

import (
	"context"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

// The events, in the order of Info.Events.
const (
	eventLambda games.Events = 1 << iota
	eventRazor
	eventHorock
	eventJump
	eventShave
	eventComplete
	eventRock
)

// The indexes of the weights in Info.Moves.
const (
	weightReverse = iota
	weightWait
	weightShave
	weightRepeat
	weightStep
	weightPickup
	moveWeightCount
)

// Info has the numbers of Jed Davis's evobot as its defaults.
func (game) Info() games.Info {
	return games.Info{
		Name:         "lifter",
		Rules:        1,
		Direction:    games.Maximise,
		AnswerEnding: ".route",
		Events: []games.Weight{
			{Name: "lambda", Default: 1, Help: "the robot collected a lambda"},
			{Name: "razor", Default: 1, Help: "the robot picked up a razor"},
			{Name: "horock", Default: 2, Help: "the robot pushed a higher-order rock (a rock with a lambda inside)"},
			{Name: "jump", Default: 5, Help: "the robot took a trampoline"},
			{Name: "shave", Default: 3, Help: "the robot used a razor"},
			{Name: "complete", Default: 1, Help: "the robot made a move, and all lambdas are now collected"},
			{Name: "rock", Default: 0, Help: "the robot pushed a plain rock"},
		},
		Moves: []games.Weight{
			weightReverse: {Name: "reverse", Default: 1, Help: "relative chance of a step straight back, unless the last step collected a lambda"},
			weightWait:    {Name: "wait", Default: 5, Help: "relative chance of waiting while rocks move"},
			weightShave:   {Name: "shave", Default: 85, Help: "relative chance of shaving, when the robot has a razor and is next to a beard"},
			weightRepeat:  {Name: "repeat", Default: 35, Help: "relative chance of a step in the same direction as the last one"},
			weightStep:    {Name: "step", Default: 10, Help: "relative chance of any other step"},
			weightPickup:  {Name: "pickup", Default: 9, Help: "multiplies the chance of a step onto a lambda or a razor; the strategy walk ignores it"},
		},
		Guide: []games.Weight{
			guideTour:     {Name: "tour", Default: 1.5, Help: "cost of each move that is still needed to reach all lambdas, estimated with a spanning tree"},
			guideLambda:   {Name: "lambda", Default: 4, Help: "extra value of a collected lambda, compared with one that can still be collected"},
			guideObstacle: {Name: "obstacle", Default: 6, Help: "cost of each rock or beard on the way to a lambda or the lift"},
			guideRazor:    {Name: "razor", Default: 8, Help: "value of each razor that the robot has, while beards grow"},
			guideWater:    {Name: "water", Default: 1, Help: "cost of each row of water that will cover a lambda before all lambdas are collected"},
		},
	}
}

// Points is the score itself: the contest ranked entries by the sum over all maps.
func (game) Points(score int64, _ *int64) float64 { return float64(score) }

func (game) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	m, err := parseMine(ctx, source.File.Data)
	if err != nil {
		return nil, err
	}
	return &problem{mine: m, start: sync.OnceValue(func() *state { return startState(m) })}, nil
}

type problem struct {
	mine *mine
	// start is shared by all simulators. It is made on first use, since the judge does not
	// need it.
	start     func() *state
	distances sharedDistanceTable
}

func (p *problem) Warnings() []string { return p.mine.warnings }
