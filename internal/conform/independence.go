package conform

import (
	"context"
	"fmt"

	"github.com/evofarm/evofarm/games"
)

const independenceCure = "a search holds many candidates of one problem, so they may share nothing that changes"

// checkIndependence gives one candidate of a pair another beside it, on the same load. The pair must stay equal.
func (c candidateCheck) checkIndependence(ctx context.Context) error {
	pair, err := c.newPair(nil, 0)
	if err != nil {
		return err
	}
	defer closeAll(pair[:]...)
	other, err := c.newCandidate(c.loads[0], nil, 1)
	if err != nil {
		return err
	}
	defer closeAll(other)
	for change := 1; change <= changesPerCandidate && ctx.Err() == nil; change++ {
		changeTogether([]games.Candidate{pair[0], pair[1], other}, change%2 == 0)
		if err := pair.compare(); err != nil {
			return withCure(fmt.Errorf("by change %d, one has disturbed the other: %w", change, err), independenceCure)
		}
	}
	return ctx.Err()
}

// changeTogether makes every change before any Undo, to find a record of the latest change that is shared.
func changeTogether(candidates []games.Candidate, undo bool) {
	var undone []games.Candidate
	for _, candidate := range candidates {
		floor := candidate.Merit() - 100*candidate.Scale()
		candidate.Change(floor)
		if undo || candidate.Merit() < floor {
			undone = append(undone, candidate)
		}
	}
	for _, candidate := range undone {
		candidate.Undo()
	}
}

func (p candidatePair) compare() error { return candidateViewOf(p[0]).compare(candidateViewOf(p[1])) }
