package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// A playout is one game that a policy has played, with the options that it had at each turn.
type playout struct {
	turns   []turn
	options []option
	// best is its best point.
	best standing
	// ended means that it can have no further move.
	ended bool
}

// A turn is one move of a playout.
type turn struct {
	// Its options are options[first:end], and chosen is an index among them.
	first, end, chosen int32
	events             games.Events
	// earned is the sum of the rewards up to here, and best is the best point up to here.
	earned float64
	best   standing
}

// A standing is how good a playout is after some moves.
type standing struct {
	length int
	// If it is not scored, fitness is the guide.
	scored  bool
	fitness float64
	// value is fitness with the rewards.
	value float64
}

// noStanding is that of a game with no moves.
var noStanding = standing{fitness: math.Inf(-1), value: math.Inf(-1)}

// atLeast ranks any score above any guide.
func (s standing) atLeast(other standing) bool {
	if s.scored != other.scored {
		return s.scored
	}
	return s.value >= other.value
}

// outranks is atLeast for games of different rounds. Their rewards differ, so those only break ties.
func (s standing) outranks(other standing) bool {
	if s.scored && other.scored && s.fitness != other.fitness {
		return s.fitness > other.fitness
	}
	return s.atLeast(other)
}

func (p *playout) move(depth int) games.Move {
	t := p.turns[depth]
	return p.options[t.first+t.chosen].move
}

// moves ends at the playout's best point.
func (p *playout) moves() []games.Move {
	moves := make([]games.Move, p.best.length)
	for i := range moves {
		moves[i] = p.move(i)
	}
	return moves
}

func (p *playout) copyAll(other *playout) { p.copyFrom(other, 0, len(other.turns)) }

// copyFrom takes the first turns of another playout, of which it already has some.
func (p *playout) copyFrom(other *playout, shared, turns int) {
	options := func(turns int) int32 {
		if turns == 0 {
			return 0
		}
		return other.turns[turns-1].end
	}
	p.turns = append(p.turns[:shared], other.turns[shared:turns]...)
	p.options = append(p.options[:options(shared)], other.options[options(shared):options(turns)]...)
	p.best = other.best
	p.ended = other.ended
}
