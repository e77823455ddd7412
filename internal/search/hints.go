package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// This file reads a game's optional hints, with a default for each.

// fitness converts a score so that higher is better.
func (r *runner) fitness(score int64) float64 {
	gain := float64(score)
	if r.base != 0 {
		// In halves, as the difference may not fit.
		gain = 2*float64(score>>1-r.base>>1) + float64(score&1-r.base&1)
	}
	if r.Game.Direction == games.Minimise {
		return -gain
	}
	return gain
}

// chooseBase makes fitness relative to the start's score, if that score is so large that a
// float64 would lose single points. Every job on a problem finds the same base.
func (r *runner) chooseBase(start games.State) {
	const exact = 1 << 52
	if score, ok := start.Score(); ok && (score > exact || score < -exact) {
		r.base = score
	}
	r.hasBase = true
}

// nanAsWorst turns a game's NaN into -Inf. A NaN would pass every test for being no worse.
func nanAsWorst(value float64) float64 {
	if math.IsNaN(value) {
		return math.Inf(-1)
	}
	return value
}

// guide is the game's hint or, failing that, the score so far.
func (r *runner) guide(state games.State) float64 {
	if hinted, ok := state.(games.Hinted); ok {
		return nanAsWorst(hinted.Guide())
	}
	if score, ok := state.Score(); ok {
		return r.fitness(score)
	}
	return 0
}

// tieBreak ranks states with one hash, which differ only in their past. It is NaN if the game
// gives no way to tell.
func (r *runner) tieBreak(state games.State) float64 {
	if score, ok := state.Score(); ok {
		return r.fitness(score)
	}
	if hinted, ok := state.(games.Hinted); ok {
		return hinted.Guide()
	}
	return math.NaN()
}

// niche is the game's hint or, failing that, the number of moves made.
func niche(state games.State, length int) uint64 {
	if hinted, ok := state.(games.Hinted); ok {
		return hinted.Niche()
	}
	return uint64(length)
}

func sketch(state games.State) uint64 {
	if sketched, ok := state.(games.Sketched); ok {
		return sketched.Sketch()
	}
	return state.Hash()
}

// stateBytes is the game's figure or, failing that, the one that games.Sized promises.
func stateBytes(simulator games.Simulator) int {
	if sized, ok := simulator.(games.Sized); ok {
		return sized.StateBytes()
	}
	return 1 << 10
}

func (r *runner) affordableStates() int {
	return max(4, r.Tuning.Job.Megabytes<<20/max(256, stateBytes(r.simulator)))
}
