package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// A player plays games by a policy. Once a policy has learnt a little, most games begin as its best
// one did. So the player follows that one, and asks the game nothing until it makes another move.
type player struct {
	*runner
	policy *policy
	root   position
	// limit is the most moves in a playout.
	limit int

	// known is the game that is followed. checkpoints has its states after every few moves, as far as they have been needed.
	known       playout
	checkpoints []games.State
	validStates int
	// latest has the first shared turns of known, and then its own.
	latest playout
	shared int
	state  games.State
	// recorded is how many moves of latest are in the trail of the best score.
	recorded int
}

const checkpointInterval = 4

func newPlayer(r *runner, root position) player {
	_, named := root.state.(games.Named)
	return player{
		runner: r, policy: newPolicy(named), root: root, state: r.simulator.Start(),
		known: playout{best: noStanding}, checkpoints: []games.State{root.state}, validStates: 1,
	}
}

// play leaves a new game in latest.
func (p *player) play() {
	depth, chosen := 0, -1
	for ; depth < len(p.known.turns); depth++ {
		t := &p.known.turns[depth]
		if chosen = p.policy.draw(p.known.options[t.first:t.end], &p.rng); chosen != int(t.chosen) {
			break
		}
	}
	p.spend(depth / checkpointInterval)
	p.latest.copyFrom(&p.known, min(p.shared, depth), min(depth+1, len(p.known.turns)))
	p.shared = depth
	if depth == len(p.known.turns) && p.known.ended {
		return
	}
	p.restore(depth)
	if depth < len(p.known.turns) {
		p.make(depth, chosen)
	}
	for depth = len(p.latest.turns); depth < p.limit && !p.state.Done() && p.more() && p.addTurn(); depth++ {
		t := p.latest.turns[depth]
		p.make(depth, p.policy.draw(p.latest.options[t.first:t.end], &p.rng))
	}
	p.finish()
	p.latest.ended = true
}

// replay leaves the game of some moves in latest. It ends early at a move that is not among the choices.
func (p *player) replay(moves []games.Move) {
	p.latest.copyFrom(&p.known, 0, 0)
	p.shared = 0
	p.restore(0)
	for depth := 0; depth < len(moves) && !p.state.Done() && p.more() && p.addTurn(); depth++ {
		chosen := 0
		for chosen < len(p.choices) && p.choices[chosen].Move != moves[depth] {
			chosen++
		}
		if chosen == len(p.choices) {
			p.latest.turns = p.latest.turns[:depth]
			break
		}
		p.make(depth, chosen)
	}
	p.finish()
	p.latest.ended = false
}

// follow makes the latest game the known one.
func (p *player) follow() {
	p.known.copyFrom(&p.latest, p.shared, len(p.latest.turns))
	p.validStates = min(p.validStates, 1+p.shared/checkpointInterval)
	p.shared = len(p.known.turns)
}

// restore sets the state to that after some moves of the known game.
func (p *player) restore(depth int) {
	at := min(depth/checkpointInterval, p.validStates-1)
	p.state.CopyFrom(p.checkpoints[at])
	for made := at * checkpointInterval; made < depth; {
		p.state.Apply(p.known.move(made))
		p.spend(1)
		made++
		if made == p.validStates*checkpointInterval && p.validStates < p.affordableStates() {
			if p.validStates == len(p.checkpoints) {
				p.checkpoints = append(p.checkpoints, p.simulator.Start())
			}
			p.checkpoints[p.validStates].CopyFrom(p.state)
			p.validStates++
		}
	}
}

// addTurn lists the state's options, and reports whether there are any.
func (p *player) addTurn() bool {
	latest := &p.latest
	depth, first := len(latest.turns), len(latest.options)
	p.choices = p.state.Choices(p.choices[:0])
	if len(p.choices) == 0 || first+len(p.choices) > maxOptions {
		return false
	}
	var previous games.Move
	if depth > 0 {
		previous = latest.move(depth - 1)
	}
	latest.options = p.policy.appendOptions(latest.options, p.state, p.choices, depth, previous)
	latest.turns = append(latest.turns, turn{first: int32(first), end: int32(len(latest.options))})
	return true
}

// maxOptions bounds a playout's memory.
const maxOptions = 1 << 20

// make completes the last turn of the latest game.
func (p *player) make(depth, chosen int) {
	t := &p.latest.turns[depth]
	t.chosen = int32(chosen)
	t.events = p.state.Apply(p.latest.move(depth))
	p.spend(1)
	before := turn{best: noStanding}
	if depth > 0 {
		before = p.latest.turns[depth-1]
	}
	t.earned = before.earned + p.rewards.of(t.events)
	t.best = before.best

	now := standing{length: depth + 1}
	if score, ok := p.state.Score(); ok {
		now.scored, now.fitness = true, p.fitness(score)
		if p.beatsBest(score) {
			p.best = best{found: true, score: score, trail: p.trailOf(depth + 1)}
		}
		if p.hinted && now.fitness >= before.best.fitness && p.state.Done() {
			now.fitness = nearMiss(now.fitness, p.guide(p.state))
			t.best = noStanding
		}
	} else if !before.best.scored {
		now.fitness = p.guide(p.state)
	}
	now.value = now.fitness + t.earned
	// Of equal scores, the first is the shortest. With no score, a longer game is nearer to one.
	if now.atLeast(t.best) && (!now.scored || !t.best.atLeast(now)) {
		t.best = now
	}
}

// nearMiss rates a finished game by its guide, which may know that it came close to a better score.
// The guide may be in other units or mean nothing, so it moves the score by a quarter at most.
func nearMiss(fitness, guide float64) float64 {
	limit := math.Abs(fitness) / 4
	return min(max(guide, fitness-limit), fitness+limit)
}

func (p *player) finish() {
	p.latest.best = noStanding
	if turns := p.latest.turns; len(turns) > 0 {
		p.latest.best = turns[len(turns)-1].best
	}
	p.recorded = 0
	p.compactTrails(func(yield func(*trail)) { yield(&p.root.trail) })
}

// trailOf returns the trail of the latest game's first moves. While one game raises the best score
// move by move, its trail is only extended.
func (p *player) trailOf(length int) trail {
	end := p.best.trail
	if p.recorded == 0 {
		end = p.root.trail
	}
	for ; p.recorded < length; p.recorded++ {
		end = p.trails.extend(end, p.latest.move(p.recorded), p.latest.turns[p.recorded].events)
	}
	return end
}
