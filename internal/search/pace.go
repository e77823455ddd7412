package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// This file has the beam for a game of known length. Such a game's scores add up along the
// way, so only a sweep that reaches the end counts, and a wider one is better.

func pacedBeam(beam Strategy) Strategy {
	beam.Greedy = true
	beam.candidates = func(d Draw) (population.Population, int) {
		return d.Members.Leaders(d.Direction, 1<<d.Random.IntN(3)), 1
	}
	return beam
}

// pace makes one sweep that is to end just within the budget.
func (b *beamSearch) pace(game games.Paced) {
	// spare is the share of the budget that is kept back, since the pacer's costs are estimates.
	const spare = 0.04
	first := b.steps == 0
	ample := b.progress() < 0.5
	b.countTry()
	leader := b.leader()
	b.root = b.pacedRoot(leader, ample)
	if b.root.state.Done() {
		return
	}
	s := b.drawShape(1)
	now := b.progress()
	s.pacer = &pacer{game: game, maxWidth: b.affordableStates() / 2, length: game.MovesLeft(b.root.state), before: now, end: 1 - spare*(1-now)}
	if first && (leader == nil || !leader.Done) {
		// One whole game comes first, however cheap.
		s.pacer.maxWidth = 1
	}
	b.sweep(s)
}

// leader is the better of the job's parent and its own best so far, or nil.
func (b *beamSearch) leader() *population.Member {
	parent := b.pickParent(0)
	if b.best.trail > 0 && (parent == nil || parent.Score == nil || b.Game.Direction.Better(b.best.score, *parent.Score)) {
		// With time left, the sweep that found it went as far as it could.
		return &population.Member{Trace: population.Pack(b.trails.moves(b.best.trail)), Done: true, Origin: b.origin(b.best.trail)}
	}
	return parent
}

// pacedRoot goes on from an unfinished leader. Otherwise it starts afresh, or replays the end
// of the leader. With ample time it may take back any number of moves, and with less time
// usually few.
func (b *beamSearch) pacedRoot(leader *population.Member, ample bool) position {
	// freshSweeps is the chance of ignoring the leader, whose early moves may be poor.
	const freshSweeps = 0.4
	switch {
	case leader == nil || leader.Done && ample && b.rng.fraction() < freshSweeps:
		return b.start()
	case !leader.Done:
		return b.restore(leader)
	}
	share := float64(b.rng.fraction())
	if !ample {
		share *= share * share
	}
	return b.rewind(leader, max(0, int(float64(leader.Trace.Len())*(1-share))-1))
}

// A pacer chooses the width of each layer. Its costs are shares of the budget.
type pacer struct {
	game     games.Paced
	maxWidth int
	// length is the sweep's number of moves, and end is the progress at which the sweep should end.
	length int
	end    float64
	// before is the progress at which the last layer began.
	before float64
	// cost and positions are decaying sums over the layers so far. Their ratio is the cost of one
	// position.
	cost, positions float64
}

func (p *pacer) nextWidth(expanded []position, now float64) int {
	const (
		// The estimate of cost follows about the last five layers.
		fading = 0.8
		// growth bounds a width above safeWidth, since the cost of a narrow layer predicts a wide one badly.
		growth, safeWidth = 4, 256
		// Reporting the best and keeping it each play the game once more.
		replays = 2
	)
	p.cost = fading*p.cost + now - p.before
	p.positions = fading*p.positions + float64(len(expanded))
	p.before = now
	affordable := (p.end-now)*p.positions/max(p.cost, math.SmallestNonzeroFloat32) - replays*float64(p.length)
	width := affordable / float64(max(1, p.game.MovesLeft(expanded[0].state)-1))
	return int(max(1, min(width, float64(p.maxWidth), max(safeWidth, growth*max(p.positions, float64(len(expanded)))))))
}
