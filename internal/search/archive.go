package search

import (
	"cmp"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/population"
)

// archive keeps the most promising state of each niche, and makes short random
// walks from those that have been tried least: MAP-Elites, explored in the
// manner of Go-Explore.
var archive = Strategy{
	Name:       "archive",
	SteeredBy:  []configs.Group{configs.Replicate, configs.Moves, configs.Guide},
	suits:      playable,
	candidates: func(d Draw) (population.Population, int) { return d.promising(), 2 },
	search: func(r *runner) {
		a := &archiveSearch{runner: r, walker: r.start(), places: map[uint64]int{}, room: r.affordableStates()}
		r.drawRewards(&r.rng)
		a.offer(a.walker, 0)
		// Some jobs start without a parent, so that not every archive follows the same trace.
		const freshArchives = 0.3
		if parent := r.pickParent(freshArchives); parent != nil {
			a.retrace(parent)
		}
		for r.more() {
			a.explore()
			r.compactTrails(a.liveTrails)
		}
		a.keepLeaders()
	},
}

type archiveSearch struct {
	*runner
	elites []elite
	// places finds each niche's elite.
	places map[uint64]int
	room   int
	walker position
}

type elite struct {
	position
	niche uint64
	guide float64
	// length counts its moves, and tries the walks from it since it last improved.
	length, tries int
}

// retrace offers the states along a parent's trace, or as much of its end as there is room for.
func (a *archiveSearch) retrace(parent *population.Member) {
	moves := parent.Trace.Moves()
	length := max(0, len(moves)-a.room/2)
	p := a.rewind(parent, length)
	for length < len(moves) && !p.state.Done() && a.more() {
		a.offer(p, length)
		p.earned += a.rewards.of(p.state.Apply(moves[length]))
		length++
		p.trail = a.trails.addRoot(parent, length)
		a.spend(1)
	}
	if !p.state.Done() {
		a.offer(p, length)
	}
}

// maxWalkLength is short, so that most steps are made near an elite.
const maxWalkLength = 12

func (a *archiveSearch) explore() {
	from := a.leastTried()
	from.tries++
	a.walker.copyFrom(from.position)
	length := from.length
	for left := 1 + a.rng.below(maxWalkLength); left > 0 && a.more(); left-- {
		move, ok := a.weightedMove(a.walker.state, 1)
		if !ok {
			a.countTry()
			return
		}
		a.step(&a.walker, move)
		if a.walker.state.Done() {
			return
		}
		length++
		a.offer(a.walker, length)
	}
}

// leastTried returns the least tried of a few elites.
func (a *archiveSearch) leastTried() *elite {
	least := &a.elites[a.rng.below(len(a.elites))]
	for range 3 {
		if other := &a.elites[a.rng.below(len(a.elites))]; other.tries < least.tries {
			least = other
		}
	}
	return least
}

// offer makes a position its niche's elite if it is no worse than the last. In
// a full archive, a new niche must beat a random elite.
func (a *archiveSearch) offer(p position, length int) {
	where := niche(p.state, length)
	guide := a.guide(p.state) + p.earned
	place, known := a.places[where]
	if !known && len(a.elites) < a.room {
		place = len(a.elites)
		a.elites = append(a.elites, elite{position: a.start(), niche: where, guide: guide})
	} else if !known {
		place = a.rng.below(len(a.elites))
	}
	e := &a.elites[place]
	if guide < e.guide {
		return
	}
	if !known {
		delete(a.places, e.niche)
		a.places[where] = place
	}
	if !known || guide > e.guide {
		e.tries = 0
	}
	e.copyFrom(p)
	e.niche = where
	e.guide = guide
	e.length = length
}

func (a *archiveSearch) liveTrails(yield func(*trail)) {
	for i := range a.elites {
		yield(&a.elites[i].trail)
	}
}

func (a *archiveSearch) keepLeaders() {
	const leaders = 32
	a.report()
	slices.SortStableFunc(a.elites, func(x, y elite) int { return cmp.Compare(y.guide, x.guide) })
	for _, e := range a.elites[:min(leaders, len(a.elites))] {
		a.keep(e.position)
	}
}
