package conform

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// This file checks what a search may set in a candidate: the kind of change, and the penalty.

// setKind gives both candidates one kind, if they have any.
func (pair candidatePair) setKind(choices *rand.Rand) error {
	mixed, ok := pair[0].(games.Mixed)
	if !ok || mixed.Kinds() == 0 {
		return nil
	}
	if mixed.Kinds() < 0 {
		return fmt.Errorf("it has %d kinds of change", mixed.Kinds())
	}
	kind := choices.IntN(mixed.Kinds())
	for _, candidate := range pair {
		candidate.(games.Mixed).SetKind(kind)
	}
	return nil
}

// setPenalty gives both candidates a new penalty, if they take one, and brings their view up to date.
func (pair candidatePair) setPenalty(view *candidateView, choices *rand.Rand) error {
	if !view.penalised {
		return nil
	}
	penalty := math.Exp2(float64(choices.IntN(8)))
	for _, candidate := range pair {
		penalised := candidate.(games.Penalised)
		violation := penalised.Violation()
		if !isWeight(violation) || (violation == 0) != view.result.ok {
			return fmt.Errorf("it has %v and a violation of %v; that must be 0 with a score, and positive with none", view.result, violation)
		}
		penalised.SetPenalty(0)
		plain := candidate.Merit()
		penalised.SetPenalty(penalty)
		if view.merit = candidate.Merit(); math.Abs(plain-penalty*violation-view.merit) > 1e-6*(math.Abs(plain)+penalty*violation) {
			return fmt.Errorf("a penalty of %v on a violation of %v takes %v from its merit, not their product", penalty, violation, plain-view.merit)
		}
	}
	return nil
}

// checkInvalidStart makes sure that a search can copy a candidate that has a violation.
func (c candidateCheck) checkInvalidStart(invalid candidateView, seed uint64) error {
	if !invalid.penalised {
		return nil
	}
	pair, err := c.newPair(invalid.answer, seed)
	if err == nil {
		closeAll(pair[:]...)
	}
	return err
}
