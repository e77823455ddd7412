package records

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A Population is all that the search has learnt about a problem beside its
// bests. It is saved every few seconds, so a crash loses a little of it.
type Population struct {
	Revision string                `cbor:"Revision"`
	Members  population.Population `cbor:"Members"`
	// Work is by strategy.
	Work map[string]api.Work `cbor:"Work"`
	// Copies counts the extra copies earned, by event.
	Copies map[string]int64 `cbor:"Copies"`
	// Parents counts the members drawn for jobs, and ParentsMet does so by event.
	Parents    int64            `cbor:"Parents"`
	ParentsMet map[string]int64 `cbor:"ParentsMet"`
	// Suggestions are replaced whole, as Members are.
	Suggestions []SuggestedParent `cbor:"Leads"`
	// Tuners are by strategy.
	Tuners map[string]TunerState `cbor:"Memories,omitempty"`
	// Runs are by solver.
	Runs map[string]PastRun `cbor:"Runs,omitempty"`
}

// A TunerState is what one strategy has learnt about one problem.
type TunerState struct {
	// Data is replaced, never changed.
	Data []byte `cbor:"Data"`
	// LastEvaluated is the strategy's work when its last candidate was judged.
	LastEvaluated api.Work `cbor:"Heard"`
	// JudgeTime is how long the judge needed for that, or for where the search began.
	JudgeTime time.Duration `cbor:"Took"`
}

// A SuggestedParent is a member that is still owed some jobs. It is kept beside
// the population, which may have no room for it.
type SuggestedParent struct {
	Member population.Member `cbor:"Member"`
	Jobs   int               `cbor:"Jobs"`
}

// A PastRun is the latest good run of a solver that takes no seed.
type PastRun struct {
	Version string `cbor:"Version"`
	Start   uint64 `cbor:"Start"`
	// Time is what it had, or 0 if more would have changed nothing.
	Time time.Duration `cbor:"Time"`
}

func populationKey(ref wire.Ref) string { return KeyOf(ref).String() + "/" + ref.Part }

// Population reads a problem's population. found is false if none is stored for
// its revision, or if it is damaged: a population is safe to lose.
func (s Store) Population(ctx context.Context, ref wire.Ref) (p Population, found bool, err error) {
	p, err = read[Population](ctx, s, PopulationsTable, populationKey(ref))
	if IsLost(err) || err == nil && p.Revision != ref.Revision {
		return Population{}, false, nil
	}
	return p, err == nil, err
}

// WritePopulation replaces the population of a problem, under whichever revision.
func (s Store) WritePopulation(ctx context.Context, ref wire.Ref, p Population) error {
	return s.Write(ctx, put(PopulationsTable, populationKey(ref), p))
}

// ErasePopulation erases the population of a problem, under whichever revision.
func (s Store) ErasePopulation(ctx context.Context, ref wire.Ref) error {
	return s.Write(ctx, erase(PopulationsTable, populationKey(ref)))
}
