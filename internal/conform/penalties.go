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
		penalised.SetPenalty(penalty)
		view.merit = candidate.Merit()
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

// checkPenalty makes the same changes under two penalties, whose merits must then differ by the violation.
func (c candidateCheck) checkPenalty() error {
	pair, err := c.newPair(nil, 1)
	if err != nil {
		return err
	}
	defer closeAll(pair[:]...)
	first, ok := pair[0].(games.Penalised)
	if !ok {
		return nil
	}
	choices := rand.New(rand.NewPCG(1, 1))
	for range changesPerCandidate {
		if err := pair.setKind(choices); err != nil {
			return err
		}
		for i, candidate := range pair {
			candidate.(games.Penalised).SetPenalty(float64(1 + i))
			candidate.Change(candidate.Merit() - max(1e9, math.Abs(candidate.Merit())))
		}
		if cost := pair[0].Merit() - pair[1].Merit(); math.Abs(cost-first.Violation()) > 1e-6*(math.Abs(pair[0].Merit())+first.Violation()) {
			return fmt.Errorf("with a violation of %v, a penalty that is 1 higher takes %v from the merit; the two must be equal", first.Violation(), cost)
		}
	}
	return nil
}
