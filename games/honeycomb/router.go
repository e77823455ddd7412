package honeycomb

import (
	"math"
	"slices"
)

// A router finds, for some placements of the falling unit, the commands that earn the
// most points from phrases. It uses dynamic programming over the rows, from the top.
//
// Sideways moves cost nothing, so most columns of a row share one best score. The
// router therefore works on fronts: sets of columns with one matchState. It takes a
// row's fronts best first, and tries each word from each pose only once, from the best
// front that allows the word. The set of used phrases is taken from that front.
type router struct {
	*tables
	cache wordCache
	// These are set by findReachable.
	state  *state
	unit   *shape
	layers []layer

	fronts []front
	// queues has, for each layer, the sort keys of the fronts that have not been advanced
	// yet.
	queues [][]uint64
	// batch has the current row's fronts that have the points now being processed.
	batch []int32
	// tried has, for each word and rotation, the columns of this row from which the word
	// has been tried.
	tried []triedColumns
	stamp uint32
	// settled has the columns from which all startWords have been tried. slidTo has the
	// columns that each sideways filler has reached.
	settled [maxRotations]mask
	slidTo  [2][maxRotations]mask
	// workLeft is what remains of this row's share of maxWork.
	workLeft int

	efficient phraseSet
	// startWords are the words that need no prefix: whole phrases, then the fillers.
	startWords    []uint16
	lastTargetRow int
	arrivals
}

// A front is the columns, in one row and rotation, that the unit reaches with one
// matchState.
type front struct {
	columns mask
	matchState
	// This front is reached from the front at index parent, by spelling word.
	parent   int32
	y        int16
	word     uint16
	rotation uint8
	history  history
}

// A triedColumns is valid only while its stamp equals the router's stamp.
type triedColumns struct {
	columns mask
	stamp   uint32
}

// route finds the best commands for each placement. findReachable must have found the
// placements.
func (r *router) route(placements []pose) {
	r.prepare(placements)
	from := r.state.falling
	r.enqueue(front{columns: column(from.x), matchState: r.state.matchState(), parent: -1, y: int16(from.y), rotation: uint8(from.rotation), history: r.state.history()})
	for y := from.y; y <= r.lastTargetRow; y++ {
		r.routeRow(&r.queues[y-from.y])
	}
}

func (r *router) prepare(placements []pose) {
	r.resetArrivals(placements)
	r.cache.allocate(r.unit.period)
	r.lastTargetRow = r.state.falling.y
	for _, at := range placements {
		targets := &r.layer(at.y).targets[at.rotation]
		*targets = targets.or(column(at.x))
		r.lastTargetRow = max(r.lastTargetRow, at.y)
	}
	for i, y := len(r.layers)-1, math.MaxInt; i >= 0; i-- {
		if r.layers[i].targets != [maxRotations]mask{} {
			y = i
		}
		r.layers[i].rowsToTarget = y - i
	}
	for len(r.queues) < len(r.layers) {
		r.queues = append(r.queues, nil)
	}
	if r.tried == nil {
		r.tried = make([]triedColumns, len(r.matcher.words)*maxRotations)
	}
	r.fronts = r.fronts[:0]
	r.efficient = r.matcher.statsByPeriod[r.unit.period].efficient
	r.startWords = r.startWords[:0]
	for _, w := range r.matcher.prefixes[0].completions {
		if r.isWorthTrying(w, r.state.used) {
			r.startWords = append(r.startWords, w)
		}
	}
	for w := range uint16(fillers) {
		r.startWords = append(r.startWords, w)
	}
}

func (r *router) isWorthTrying(w uint16, used phraseSet) bool {
	return r.matcher.words[w].phrase&used&^r.efficient == 0
}

// enqueue adds a front to its row's queue. Keys sort by points, then put a fresh
// history last. The low 32 bits are the front's index.
func (r *router) enqueue(f front) {
	key := uint64(f.points)<<33 | uint64(len(r.fronts))
	if f.history == freshHistory(int(f.rotation)) {
		key |= 1 << 32
		switch best := &r.layer(int(f.y)).best[f.rotation]; {
		case f.points > best.points:
			*best = bestFront{f.columns, f.points}
		case f.points == best.points:
			best.columns = best.columns.or(f.columns)
		}
	}
	row := &r.queues[int(f.y)-r.state.falling.y]
	*row = append(*row, key)
	r.fronts = append(r.fronts, f)
}

// maxWork limits the words and characters that one call of route tries, because the
// call cannot be interrupted. Phrases that stay in one row can be combined in almost
// endless ways. A row that has used its share continues with fillers only.
const maxWork = 1 << 24

func (r *router) routeRow(row *[]uint64) {
	r.workLeft = maxWork / r.height
	for maxPoints, sorted := int32(-1), 0; len(*row) > 0; {
		// A phrase that stays in its row adds to the row's own queue.
		if len(*row) != sorted {
			slices.Sort(*row)
		}
		points := int32((*row)[len(*row)-1] >> 33)
		if points > maxPoints && r.workLeft > 0 {
			maxPoints = points
			r.stamp++
			r.settled = [maxRotations]mask{}
			r.slidTo = [2][maxRotations]mask{}
		}
		r.batch = r.batch[:0]
		for sorted = len(*row); sorted > 0 && int32((*row)[sorted-1]>>33) == points; sorted-- {
			r.batch = append(r.batch, int32(uint32((*row)[sorted-1])))
		}
		*row = (*row)[:sorted]
		// advance may append to r.batch during this loop.
		for next := 0; next != len(r.batch); next++ {
			r.advance(r.batch[next])
		}
	}
}
