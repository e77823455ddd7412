package honeycomb

import (
	"math"
	"slices"
)

// A router finds, for some placements of the falling unit, the commands that
// spell the most on the way. It is a dynamic programme over rows, from the top.
//
// Sideways moves are free, so most columns of a row share one best score. The
// programme therefore works on fronts, each a set of columns with one spelling.
// A row's fronts go best first, and each word is spelled from each place once, by
// the best front that may. Which phrases are used rides along with that front.
type router struct {
	*tables
	book phrasebook
	// These are of the latest survey.
	state  *state
	unit   *shape
	layers []layer

	fronts []front
	// waiting has, for each layer, a key for each of its fronts that is yet to go on.
	waiting [][]uint64
	// level has the row's fronts with the score that is being worked on.
	level []int32
	// spelled has, for each word and turn, where in this row it has been spelled from.
	spelled []spelledFrom
	stamp   uint32
	// settled are the places from which every word that begins afresh has been
	// spelled, and slidTo those that each sideways filler has slid to.
	settled [mostTurns]mask
	slidTo  [2][mostTurns]mask
	// effort is what this row has left of its share of mostEffort.
	effort int

	thrifty phraseSet
	// openings are the words that may be begun afresh, the fillers last.
	openings []uint16
	deepest  int
	arrivals
}

// A front is the places in one row and turn that one way of spelling reaches.
type front struct {
	columns mask
	spelling
	// It is reached from the front parent by a word.
	parent  int32
	y       int16
	word    uint16
	turn    uint8
	history history
}

// spelledFrom counts only while its stamp is the router's.
type spelledFrom struct {
	columns mask
	stamp   uint32
}

// route finds the best ways to some placements that the latest survey reaches.
func (r *router) route(placements []pose) {
	r.prepare(placements)
	from := r.state.falling
	r.wait(front{columns: column(from.x), spelling: r.state.spelling(), parent: -1, y: int16(from.y), turn: uint8(from.turn), history: r.state.history()})
	for y := from.y; y <= r.deepest; y++ {
		r.routeRow(&r.waiting[y-from.y])
	}
}

func (r *router) prepare(placements []pose) {
	r.expect(placements)
	r.book.open(r.unit.period)
	r.deepest = r.state.falling.y
	for _, at := range placements {
		wanted := &r.layer(at.y).wanted[at.turn]
		*wanted, r.deepest = wanted.or(column(at.x)), max(r.deepest, at.y)
	}
	for i, y := len(r.layers)-1, math.MaxInt; i >= 0; i-- {
		if r.layers[i].wanted != [mostTurns]mask{} {
			y = i
		}
		r.layers[i].toWanted = y - i
	}
	for len(r.waiting) < len(r.layers) {
		r.waiting = append(r.waiting, nil)
	}
	if r.spelled == nil {
		r.spelled = make([]spelledFrom, len(r.speller.words)*mostTurns)
	}
	r.fronts = r.fronts[:0]
	r.thrifty = r.speller.vocabularies[r.unit.period].thrifty
	r.openings = r.openings[:0]
	for _, w := range r.speller.stems[0].sequels {
		if r.worthSpelling(w, r.state.used) {
			r.openings = append(r.openings, w)
		}
	}
	for w := range uint16(fillers) {
		r.openings = append(r.openings, w)
	}
}

func (r *router) worthSpelling(w uint16, used phraseSet) bool {
	return r.speller.words[w].phrase&used&^r.thrifty == 0
}

// wait queues a front in its row. Keys sort by points, then with a fresh history
// last, and end in the front's place.
func (r *router) wait(f front) {
	key := uint64(f.points)<<33 | uint64(len(r.fronts))
	if f.history == freshHistory(int(f.turn)) {
		key |= 1 << 32
		switch lead := &r.layer(int(f.y)).leads[f.turn]; {
		case f.points > lead.points:
			*lead = leader{f.columns, f.points}
		case f.points == lead.points:
			lead.columns = lead.columns.or(f.columns)
		}
	}
	row := &r.waiting[int(f.y)-r.state.falling.y]
	*row, r.fronts = append(*row, key), append(r.fronts, f)
}

// mostEffort bounds the words and characters that one route tries, since a search
// cannot be interrupted meanwhile. Many phrases that stay in their row can be
// combined almost without end. A row that has used its share goes on with fillers.
const mostEffort = 1 << 24

func (r *router) routeRow(row *[]uint64) {
	r.effort = mostEffort / r.height
	for most, sorted := int32(-1), 0; len(*row) > 0; {
		// A phrase that stays in its row adds to the row's own queue.
		if len(*row) != sorted {
			slices.Sort(*row)
		}
		points := int32((*row)[len(*row)-1] >> 33)
		if points > most && r.effort > 0 {
			most = points
			r.stamp = r.stamp + 1
			r.settled = [mostTurns]mask{}
			r.slidTo = [2][mostTurns]mask{}
		}
		r.level = r.level[:0]
		for sorted = len(*row); sorted > 0 && int32((*row)[sorted-1]>>33) == points; sorted-- {
			r.level = append(r.level, int32(uint32((*row)[sorted-1])))
		}
		*row = (*row)[:sorted]
		// The level grows as it is worked on.
		for next := 0; next != len(r.level); next++ {
			r.advance(r.level[next])
		}
	}
}
