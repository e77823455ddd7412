package bench

import (
	"encoding/json"
	"math/big"

	"github.com/evofarm/evofarm/games"
)

// exactFitness converts a score so that higher is better. It is exact, as scores that differ
// may be one float64.
func exactFitness(direction games.Direction, score json.Number) *big.Rat {
	value := new(big.Rat)
	value.SetString(score.String()) // Scores come from the farm or from package known.
	if direction == games.Minimise {
		value.Neg(value)
	}
	return value
}

func quotient(a, b *big.Rat) float64 {
	value, _ := new(big.Rat).Quo(a, b).Float64()
	return value
}

// ratio is 1 for a score that equals the known one, and higher for a better
// one. Where either is zero or their signs differ no quotient makes sense, so
// it is 1 if the score is as good, and 0 if not.
func ratio(direction games.Direction, score *json.Number, known json.Number) (value float64, matched bool) {
	if score == nil {
		return 0, false
	}
	ours := exactFitness(direction, *score)
	theirs := exactFitness(direction, known)
	matched = ours.Cmp(theirs) >= 0
	switch {
	case ours.Sign() > 0 && theirs.Sign() > 0:
		return quotient(ours, theirs), matched
	case ours.Sign() < 0 && theirs.Sign() < 0:
		return quotient(theirs, ours), matched
	case matched:
		return 1, true
	}
	return 0, false
}

// maxLead is the lead of an answer over no answer.
const maxLead = 100

// lead is how far one score is ahead of another, in per cent of whichever is
// larger in size. Swapping the two changes only its sign, and it stays within
// maxLead, so that no one problem can outweigh the rest.
func lead(direction games.Direction, a, b *json.Number) float64 {
	switch {
	case a == nil && b == nil:
		return 0
	case b == nil:
		return maxLead
	case a == nil:
		return -maxLead
	}
	ours := exactFitness(direction, *a)
	theirs := exactFitness(direction, *b)
	gap := new(big.Rat).Sub(ours, theirs)
	if gap.Sign() == 0 {
		return 0
	}
	larger := ours.Abs(ours)
	if theirs.Abs(theirs).Cmp(larger) > 0 {
		larger = theirs
	}
	return maxLead * max(-1, min(1, quotient(gap, larger)))
}
