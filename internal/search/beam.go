package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/population"
)

// beam tries every move from every position of a layer, and keeps the most
// promising for the next. It sets out from the start or from a part of a
// parent's trace, narrowly at first and then as widely as its budget allows.
var beam = Strategy{
	Name:       "beam",
	SteeredBy:  []configs.Group{configs.Replicate, configs.Moves, configs.Guide},
	suits:      playable,
	candidates: func(d Draw) (population.Population, int) { return d.promising(), 2 },
	whenPaced:  pacedBeam,
	search: func(r *runner) {
		b := &beamSearch{runner: r, scratch: r.start()}
		isPaced := ability.Of(r.Problem).Paced
		for r.more() {
			if isPaced && r.hasBudget() {
				b.pace(r.Problem.(games.Paced))
			} else {
				b.widen()
			}
		}
	},
}

type beamSearch struct {
	*runner
	root, scratch position
	layer, next   []position
	// children are the candidates for the next layer, and reserves those of
	// them that come from a crowded niche.
	children, reserves []child
	seen               seenStates
	niches, sketches   counter
	stall              stall
}

// A child is a position that may be in the next layer. Only those that are get a state.
type child struct {
	guide         float64
	niche, sketch uint64
	parent        int32
	move          games.Move
}

// A shape has the settings of one sweep, which is one pass of the beam from its root. No one
// shape suits all problems, so each sweep draws its own.
type shape struct {
	width, perNiche, perSketch int
	// perNiche is width >> nicheShift.
	nicheShift int
	// noise is the most that chance adds to a guide.
	noise float64
	// shortest drops a state that was reached sooner, where the game gives no way to compare the two.
	shortest bool
	// pacer, unless it is nil, gives each layer its own width.
	pacer *pacer
}

func (s *shape) setWidth(width int) {
	s.width = width
	s.perNiche = max(1, width>>s.nicheShift)
}

// widen sweeps from one root, until a wider beam would find nothing more.
func (b *beamSearch) widen() {
	const (
		// The first sweep is narrow, so that even a short job has an answer.
		firstWidth = 4
		// With this growth, all earlier sweeps together cost a seventh of the last.
		usualGrowth = 8.0
		// freshRoots is the chance of ignoring the parents, whose early moves may be poor.
		freshRoots = 0.4
	)
	b.root = b.start()
	if parent := b.pickParent(freshRoots); parent != nil {
		b.root = b.rewind(parent, b.cutPoint(parent.Trace.Len()))
	}
	maxWidth := b.affordableStates() / 2
	b.countTry()
	for width := min(firstWidth, maxWidth); b.more() && !b.root.state.Done(); {
		before := b.progress()
		if filled := b.sweep(b.drawShape(width)); !filled || width == maxWidth {
			return
		}
		// Near the end of the budget, size the next sweep to use 80% of what is left, so that it finishes.
		growth := usualGrowth
		cost := b.progress() - before
		left := 0.8 * (1 - b.progress())
		if left < 4*usualGrowth*cost {
			growth = left / cost
		}
		width = max(1, min(int(float64(width)*growth), maxWidth))
	}
}

func (b *beamSearch) drawShape(width int) shape {
	s := shape{nicheShift: 4 + b.rng.below(6), perSketch: 1 + b.rng.below(1+b.rng.below(4)), noise: float64(b.rng.fraction())}
	s.shortest = b.rng.below(4) > 0
	s.setWidth(width)
	return s
}

// sweep runs one beam to its end. It reports whether any layer was full.
func (b *beamSearch) sweep(s shape) (filled bool) {
	b.drawRewards(&b.rng)
	b.seen.reset(32 * s.width)
	b.layer = b.grow(b.layer[:0])
	b.layer[0].copyFrom(b.root)
	b.stall = newStall()
	for !b.stall.isOver() {
		b.compactTrails(b.liveTrails)
		if !b.expand(s) {
			b.report()
			b.keepFirst(4)
			break
		}
		if s.pacer != nil {
			s.setWidth(s.pacer.nextWidth(b.layer, b.progress()))
			// No state can come again in a later layer.
			b.seen.reset(32 * s.width)
		}
		b.choose(s)
		if len(b.layer) == 0 {
			break
		}
		filled = filled || len(b.layer) == s.width
		b.noteLeader(b.layer[0])
		// Keep an unfinished leader now and then, so that other strategies can go on from it.
		if s.width > 16 && b.rng.below(32) == 0 {
			b.keepFirst(1)
		}
	}
	return filled
}

// maxTried bounds a layer's memory, and the time to sort it, in a game with many
// moves. The positions that go untried are the last to have been chosen.
const maxTried = 1 << 20

// expand lists the new children of the layer. It reports whether the budget lasted.
func (b *beamSearch) expand(s shape) bool {
	b.children = b.children[:0]
	before := b.steps
	moveCost := 1 + b.rewards.most()
	for i, parent := range b.layer {
		if b.steps-before >= maxTried {
			break
		}
		b.choices = parent.state.Choices(b.choices[:0])
		for _, choice := range b.choices {
			if !b.more() {
				return false
			}
			b.scratch.copyFrom(parent)
			b.step(&b.scratch, choice.Move)
			state := b.scratch.state
			if state.Done() {
				b.noteEnding(state)
				continue
			}
			tieBreak := b.tieBreak(state)
			if math.IsNaN(tieBreak) && s.shortest {
				// No reward makes up for a move, so a loop earns nothing.
				tieBreak = b.scratch.earned - float64(b.stall.depth)*moveCost
			}
			if !b.seen.admit(state.Hash(), tieBreak) {
				continue
			}
			b.children = append(b.children, child{
				guide:  b.guide(state) + b.scratch.earned + s.noise*float64(b.rng.fraction()),
				niche:  niche(state, 0),
				sketch: sketch(state),
				parent: int32(i),
				move:   choice.Move,
			})
		}
	}
	return true
}

// choose makes the next layer of the best children, with caps on those that are alike.
func (b *beamSearch) choose(s shape) {
	slices.SortFunc(b.children, func(x, y child) int { return cmp.Compare(y.guide, x.guide) })
	b.niches.reset(len(b.children))
	b.sketches.reset(len(b.children))
	b.next = b.next[:0]
	b.reserves = b.reserves[:0]
	for i := 0; i < len(b.children) && len(b.next) < s.width; i++ {
		switch c := b.children[i]; {
		case b.sketches.add(c.sketch) > s.perSketch:
		case b.niches.add(c.niche) > s.perNiche:
			b.reserves = append(b.reserves, c)
		default:
			b.admit(c)
		}
	}
	for _, c := range b.reserves[:min(len(b.reserves), s.width-len(b.next))] {
		b.admit(c)
	}
	b.layer, b.next = b.next, b.layer
}

func (b *beamSearch) admit(c child) {
	b.next = b.grow(b.next)
	p := &b.next[len(b.next)-1]
	p.copyFrom(b.layer[c.parent])
	b.apply(p, c.move)
}

// grow adds a position to a layer, with the memory of an earlier one if it can.
func (b *beamSearch) grow(layer []position) []position {
	if n := len(layer); n < cap(layer) && layer[:n+1][n].state != nil {
		return layer[:n+1]
	}
	return append(layer, b.start())
}

func (b *beamSearch) liveTrails(yield func(*trail)) {
	yield(&b.root.trail)
	for i := range b.layer {
		yield(&b.layer[i].trail)
	}
}

func (b *beamSearch) keepFirst(count int) {
	for _, p := range b.layer[:min(count, len(b.layer))] {
		b.keep(p)
	}
}
