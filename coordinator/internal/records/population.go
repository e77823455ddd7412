package records

import (
	"context"
	"iter"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/schedule"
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
	// Strategies are by name.
	Strategies map[string]StrategyState `cbor:"Memories,omitempty"`
	Solvers
}

// A StrategyState is what one strategy has learnt about one problem.
type StrategyState struct {
	// Data is its planner's state. It is replaced, never changed.
	Data  []byte         `cbor:"Data"`
	Curve schedule.Curve `cbor:"Curve,omitzero"`
	// LastEvaluated is a tuner's work when its last candidate was judged.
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

func populationKey(ref wire.Ref) string { return KeyOf(ref).String() + "/" + ref.Part }

// A population may pass Redis's limit on one value, so it is stored in pieces of
// whole members. The first piece is in PopulationsTable, with all the other fields.
// If a save is cut off, old and new pieces mix, which does no harm.

type firstPiece struct {
	Population
	// MorePieces is how many follow in MembersTable.
	MorePieces int `cbor:"MorePieces,omitempty"`
}

type laterPiece struct {
	Revision string                `cbor:"Revision"`
	Members  population.Population `cbor:"Members"`
}

func pieceKey(ref wire.Ref, number int) string {
	return populationKey(ref) + "/" + strconv.Itoa(number)
}

// Population reads a problem's population. found is false if none is stored for
// its revision, or if it is damaged: a population is safe to lose.
func (s Store) Population(ctx context.Context, ref wire.Ref) (p Population, found bool, err error) {
	first, err := read[firstPiece](ctx, s, PopulationsTable, populationKey(ref))
	if IsLost(err) || err == nil && first.Revision != ref.Revision {
		return Population{}, false, nil
	}
	if err != nil {
		return Population{}, false, err
	}
	for number := range first.MorePieces {
		piece, err := read[laterPiece](ctx, s, MembersTable, pieceKey(ref, number))
		if IsLost(err) {
			break
		}
		if err != nil {
			return Population{}, false, err
		}
		if piece.Revision == ref.Revision {
			first.Members = append(first.Members, piece.Members...)
		}
	}
	return first.Population, true, nil
}

// WritePopulation replaces the population of a problem, under whichever revision.
func (s Store) WritePopulation(ctx context.Context, ref wire.Ref, p Population) error {
	return s.WritePopulations(ctx, maps.All(map[wire.Ref]Population{ref: p}))
}

// WritePopulations is WritePopulation for many problems, in as few writes as BatchBytes allows.
func (s Store) WritePopulations(ctx context.Context, populations iter.Seq2[wire.Ref, Population]) error {
	stored, err := s.storedPieces(ctx)
	if err != nil {
		return err
	}
	var pending []Change
	bytes := 0
	for ref, p := range populations {
		for change := range putPopulation(ref, p, stored[populationKey(ref)]) {
			pending = append(pending, change)
			bytes += len(change.Value)
			if bytes < BatchBytes {
				continue
			}
			if err := s.Write(ctx, pending...); err != nil {
				return err
			}
			pending = nil
			bytes = 0
		}
	}
	return s.Write(ctx, pending...)
}

// putPopulation encodes one piece at a time. It erases those of the old pieces that it does not replace.
func putPopulation(ref wire.Ref, p Population, oldKeys []string) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		pieces := inPieces(p.Members)
		written := map[string]bool{}
		for number, members := range pieces[1:] {
			written[pieceKey(ref, number)] = true
			if !yield(put(MembersTable, pieceKey(ref, number), laterPiece{p.Revision, members})) {
				return
			}
		}
		for _, key := range oldKeys {
			if !written[key] && !yield(erase(MembersTable, key)) {
				return
			}
		}
		p.Members = pieces[0]
		yield(put(PopulationsTable, populationKey(ref), firstPiece{p, len(pieces) - 1}))
	}
}

// inPieces returns at least one piece.
func inPieces(members population.Population) (pieces []population.Population) {
	start := 0
	bytes := 0
	for i := range members {
		bytes += members[i].Size()
		if bytes > BatchBytes && i > start {
			pieces = append(pieces, members[start:i])
			start = i
			bytes = members[i].Size()
		}
	}
	return append(pieces, members[start:])
}

// storedPieces lists the keys in MembersTable by the key of their population. Most farms have none.
func (s Store) storedPieces(ctx context.Context) (map[string][]string, error) {
	keys, err := s.tables.Keys(ctx, MembersTable)
	pieces := map[string][]string{}
	for _, key := range keys {
		owner := key[:max(0, strings.LastIndexByte(key, '/'))]
		pieces[owner] = append(pieces[owner], key)
	}
	return pieces, err
}

// ErasePopulation erases the population of a problem, under whichever revision.
func (s Store) ErasePopulation(ctx context.Context, ref wire.Ref) error {
	return s.ErasePopulations(ctx, []wire.Ref{ref})
}

// ErasePopulations is ErasePopulation for many problems, in one write.
func (s Store) ErasePopulations(ctx context.Context, refs []wire.Ref) error {
	stored, err := s.storedPieces(ctx)
	if err != nil {
		return err
	}
	var changes []Change
	for _, ref := range refs {
		changes = append(changes, erase(PopulationsTable, populationKey(ref)))
		for _, key := range stored[populationKey(ref)] {
			changes = append(changes, erase(MembersTable, key))
		}
	}
	return s.Write(ctx, changes...)
}
