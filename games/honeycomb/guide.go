package honeycomb

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// The indexes of the weights in Info.Guide.
const (
	guideFill = iota
	guideClutter
	guideHeight
	guideDanger
	guideGap
	guideOverhang
	guideHole
	guideRise
	guideDoorway
	guideEnding
	guideBonus
	guideHope
)

var guideWeights = [...]games.Weight{
	guideFill:     {Name: "fill", Default: 180, Help: "value of a row that is almost full, and open from above; it scales with the square of the share that is filled"},
	guideClutter:  {Name: "clutter", Default: 0.05, Help: "how fast the value of fill drops with each blocked side of an empty cell, on a board ten cells wide"},
	guideHeight:   {Name: "height", Default: 1, Help: "cost of a full cell for each row that it is above the floor"},
	guideDanger:   {Name: "danger", Default: 80, Help: "extra cost of a full cell in the top row; it scales with the cube of the cell's height"},
	guideGap:      {Name: "gap", Default: 12, Help: "cost of each blocked side of an empty cell"},
	guideOverhang: {Name: "overhang", Default: 4, Help: "cost of each full cell just above an empty one"},
	guideHole:     {Name: "hole", Default: 8, Help: "extra cost of an empty cell that is blocked from above; it counts twice if both sides are blocked too"},
	guideRise:     {Name: "rise", Default: 0.01, Help: "share by which the costs gap, overhang and hole grow for each row above the floor"},
	guideDoorway:  {Name: "doorway", Default: 300, Help: "cost of a full cell in the place where a new unit appears"},
	guideEnding:   {Name: "ending", Default: 8, Help: "number of units at the end of the game over which the board's shape stops counting"},
	guideBonus:    {Name: "bonus", Default: 14, Help: "number of units at the end of the game in which the first use of a phrase counts in full; before that, it can wait"},
	guideHope:     {Name: "hope", Default: 0.6, Help: "share of the first-use bonus that counts for a phrase that is almost complete"},
}

// An evaluator estimates the future points of a board and of a matchState.
type evaluator struct {
	*tables
	weights []float64
	// Lookup tables. fill is indexed by a row's count of full cells, openness by the row's
	// clutter, and the other two by y.
	fill, openness, cellCost, penaltyFactor []float64
}

func newEvaluator(t *tables, weights []float64) evaluator {
	r := evaluator{tables: t, weights: weights}
	for full := range t.width + 1 {
		share := float64(full) / float64(t.width)
		r.fill = append(r.fill, weights[guideFill]*share*share)
	}
	for clutter := range 10*t.width + 1 {
		r.openness = append(r.openness, math.Exp(-weights[guideClutter]*float64(clutter)*10/float64(t.width)))
	}
	for y := range t.height {
		up := float64(t.height - 1 - y)
		r.cellCost = append(r.cellCost, weights[guideHeight]*up+weights[guideDanger]*math.Pow(up/float64(t.height), 3))
		r.penaltyFactor = append(r.penaltyFactor, 1+weights[guideRise]*up)
	}
	return r
}

// row rates a row, given the row above. The result is 0 if both rows are empty.
func (r *evaluator) row(y int, row, above mask) float64 {
	if row.or(above).empty() {
		return 0
	}
	empty := r.inside.without(row)
	full := row.count()
	// These masks hold the empty cells that are open to the west, to the east, and to each
	// of the two cells above.
	open := r.inside.without(above)
	westOpen := empty.and(empty.east())
	eastOpen := empty.and(empty.west())
	overOpen := empty.and(open)
	acrossOpen := empty.and(open.step(1 - y&1*2))
	holes := empty.without(overOpen.or(acrossOpen))

	gaps := 2 * (r.width - full - westOpen.count())
	overhangs := empty.and(above).count() + empty.and(above.step(1-y&1*2)).count()
	holeCount := holes.count() + holes.without(westOpen.or(eastOpen)).count()
	w := r.weights
	penalty := w[guideGap]*float64(gaps-2) + w[guideOverhang]*float64(overhangs) + w[guideHole]*float64(holeCount)
	return r.fill[full]*r.openness[gaps+2*overhangs+2*holeCount] - r.penaltyFactor[y]*penalty - r.cellCost[y]*float64(full) -
		w[guideDoorway]*float64(row.and(r.spawnArea[y]).count())
}

func (r *evaluator) board(rows []mask) (value float64) {
	var above mask
	for y, row := range rows {
		value += r.row(y, row, above)
		above = row
	}
	return value
}

// boardShare returns the weight of the board's rating when left units remain.
func (r *evaluator) boardShare(left int) float64 {
	return min(1, float64(left)/max(1, r.weights[guideEnding]))
}

// phraseValue rates a matchState, apart from the points already earned. It gives part
// of the first-use bonus for each unused phrase while many units remain, so that the
// search does not spoil the board to spell a phrase early.
func (r *evaluator) phraseValue(at matchState, left int) float64 {
	if left == 0 {
		return 0
	}
	bonus := firstUseBonus * min(1, r.weights[guideBonus]/float64(left))
	prefixValue := r.prefixValue(r.length-left, at.prefix)
	value := prefixValue.headStart + (firstUseBonus-bonus)*float64(len(r.phrases)-at.used.count())
	if goalPhrase := prefixValue.goalPhrase(at.used); goalPhrase > 0 {
		value += r.weights[guideHope] * bonus * float64(prefixValue.length) / float64(len(r.phrases[goalPhrase-1]))
	}
	return value
}

func (s *state) Guide() float64 {
	if s.over {
		return float64(s.score)
	}
	r := &s.sim.evaluator
	left := s.sim.length - s.locked
	return float64(s.score) + r.boardShare(left)*r.board(s.rows) + r.phraseValue(s.matchState(), left)
}

// Niche separates states by goal phrase, so that the search keeps some states that are
// spelling a phrase across several units.
func (s *state) Niche() uint64 {
	return uint64(s.locked*(maxPhrases+1) + s.goalPhrase())
}
