package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// This is the beam in a game of known length. Its scores add up along the way,
// so only a sweep that reaches the end counts, and a wider one is better.

func pacedBeam(beam Strategy) Strategy {
	// Random walks do little where every move counts towards the end.
	beam.Greedy = true
	beam.Share = 10 * beam.Share
	beam.candidates = func(d Draw) (population.Population, int) {
		return d.Members.Leaders(d.Direction, 1<<d.Random.IntN(3)), 1
	}
	return beam
}

// pace makes one sweep that is to end just within the budget.
func (b *beamSearch) pace(game games.Paced) {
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
	s.pacer = &pacer{game: game, widest: b.affordableStates() / 2, length: game.MovesLeft(b.root.state), before: now, end: 1 - spare*(1-now)}
	if first && (leader == nil || !leader.Done) {
		// One whole game comes first, however cheap.
		s.pacer.widest = 1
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

// pacedRoot goes on with a game that is unfinished. Otherwise it starts afresh,
// or plays the end of the best one again: with most of the job's time it may
// take back all of it, and with what is left over, little.
func (b *beamSearch) pacedRoot(leader *population.Member, ample bool) position {
	const freshSweeps = 0.4
	switch {
	case leader == nil || leader.Done && ample && b.dice.fraction() < freshSweeps:
		return b.start()
	case !leader.Done:
		return b.revive(leader)
	}
	share := float64(b.dice.fraction())
	if !ample {
		share *= share * share
	}
	return b.rewind(leader, max(0, int(float64(leader.Trace.Len())*(1-share))-1))
}

// A pacer chooses the width of each layer. Its costs are shares of the budget.
type pacer struct {
	game   games.Paced
	widest int
	// length is the sweep's, and end is when it is to be over.
	length int
	end    float64
	// before is when the last layer began.
	before float64
	// cost is that of expanding so many positions, with the older of both fading.
	cost, positions float64
}

func (p *pacer) nextWidth(expanded []position, now float64) int {
	const (
		fading, growth = 0.8, 4
		// Reporting the best and keeping it each play the game once more.
		replays = 2
	)
	p.cost = fading*p.cost + now - p.before
	p.positions = fading*p.positions + float64(len(expanded))
	p.before = now
	affordable := (p.end-now)*p.positions/max(p.cost, math.SmallestNonzeroFloat32) - replays*float64(p.length)
	width := affordable / float64(max(1, p.game.MovesLeft(expanded[0].state)-1))
	return int(max(1, min(width, float64(p.widest), growth*max(p.positions, float64(len(expanded))))))
}
