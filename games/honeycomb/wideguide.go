package honeycomb

import "slices"

// A wideEvaluator rates a board as an evaluator does, but cell by cell.
type wideEvaluator struct {
	evaluator
	// doorway has, by row and column, the cells that some unit needs to spawn.
	doorway [][]bool
	// These are set by load.
	counts []rowCounts
	total  float64
}

// rowCounts are the terms of evaluator.row, for some of a row's cells.
type rowCounts struct{ full, gaps, overhangs, holes, doorway int }

func (a rowCounts) plus(b rowCounts, sign int) rowCounts {
	return rowCounts{a.full + sign*b.full, a.gaps + sign*b.gaps, a.overhangs + sign*b.overhangs, a.holes + sign*b.holes, a.doorway + sign*b.doorway}
}

func newWideEvaluator(t *tables, weights []float64) wideEvaluator {
	r := wideEvaluator{evaluator: newEvaluator(t, weights), doorway: make([][]bool, t.height), counts: make([]rowCounts, t.height)}
	for y := range r.doorway {
		r.doorway[y] = make([]bool, t.width)
	}
	for _, unit := range t.dealt {
		for _, member := range unit.members(unit.spawn) {
			if c := (cell{unit.spawn.x + member.x, unit.spawn.y + member.y}); t.contains(c) {
				r.doorway[c.y][c.x] = true
			}
		}
	}
	return r
}

// count covers the columns from first to last.
func (r *wideEvaluator) count(full [][]bool, y, first, last int) (counts rowCounts) {
	isFull := func(x, y int) bool { return r.contains(cell{x, y}) && full[y][x] }
	blocked := func(x, y int) bool { return x < 0 || x >= r.width || isFull(x, y) }
	for x := max(0, first); x <= min(last, r.width-1); x++ {
		if full[y][x] {
			counts.full++
			counts.doorway += oneIf(r.doorway[y][x])
			continue
		}
		across := x - 1 + y&1*2
		counts.gaps += 2 * oneIf(blocked(x-1, y))
		counts.overhangs += oneIf(isFull(x, y-1)) + oneIf(isFull(across, y-1))
		if blocked(x, y-1) && blocked(across, y-1) {
			counts.holes += 1 + oneIf(blocked(x-1, y) && blocked(x+1, y))
		}
	}
	return counts
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *wideEvaluator) rate(y int, c rowCounts) float64 {
	w := r.weights
	penalty := w[guideGap]*float64(c.gaps-2) + w[guideOverhang]*float64(c.overhangs) + w[guideHole]*float64(c.holes)
	return r.fill[c.full]*r.openness[c.gaps+2*c.overhangs+2*c.holes] - r.penaltyFactor[y]*penalty - r.cellCost[y]*float64(c.full) -
		w[guideDoorway]*float64(c.doorway)
}

// load rates a board.
func (r *wideEvaluator) load(full [][]bool) {
	r.total = 0
	for y := range full {
		r.counts[y] = r.count(full, y, 0, r.width)
		r.total += r.rate(y, r.counts[y])
	}
}

// with rates the loaded board as it would be after a lock on some cells, and counts the rows that would be cleared.
func (r *wideEvaluator) with(full [][]bool, cells []cell) (value float64, lines int) {
	fill := func(to bool) {
		for _, c := range cells {
			full[c.y][c.x] = to
		}
	}
	low, high := cells[0], cells[0]
	for _, c := range cells {
		low = cell{min(low.x, c.x), min(low.y, c.y)}
		high = cell{max(high.x, c.x), max(high.y, c.y)}
	}
	value = r.total
	for y := low.y; y <= min(high.y+1, r.height-1); y++ {
		counts := r.counts[y].plus(r.count(full, y, low.x-1, high.x+1), -1)
		fill(true)
		counts = counts.plus(r.count(full, y, low.x-1, high.x+1), 1)
		fill(false)
		value += r.rate(y, counts) - r.rate(y, r.counts[y])
		lines += oneIf(counts.full == r.width)
	}
	if lines == 0 {
		return value, 0
	}

	fill(true)
	defer fill(false)
	rest := slices.DeleteFunc(slices.Clone(full), func(row []bool) bool { return !slices.Contains(row, false) })
	lines = r.height - len(rest)
	after := append(slices.Repeat([][]bool{make([]bool, r.width)}, lines), rest...)
	value = 0
	for y := range after {
		value += r.rate(y, r.count(after, y, 0, r.width))
	}
	return value, lines
}
