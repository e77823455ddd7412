package search

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/population"
)

// A replica is an annealer between two stages of a cooling.
type replica struct {
	// ID finds its live candidate. With 0, a candidate is made from Answer.
	ID uint64 `cbor:"1,keyasint,omitempty"`
	// Answer is nil for a fresh start.
	Answer []byte `cbor:"2,keyasint"`
	// Merit and LastMerit leave out the penalty, since each group has its own.
	Merit     float64           `cbor:"3,keyasint"`
	Violation float64           `cbor:"8,keyasint,omitempty"`
	Origin    population.Origin `cbor:"4,keyasint"`
	// LastMerit is that of Answer itself, where Merit is the mean over a stage. It is nil if Answer is not from an annealer.
	LastMerit *float64 `cbor:"7,keyasint,omitempty"`
	// Family is the same for all copies of one start.
	Family uint64 `cbor:"5,keyasint"`
	// Mate, unless it is nil, is to be crossed with it.
	Mate *replica `cbor:"6,keyasint,omitempty"`
}

func (r replica) copy() replica {
	r.ID = 0
	r.Mate = nil
	return r
}

// memberID is the ID that the replica's answer would have as a member.
func (r replica) memberID() uint64 { return (&population.Member{Answer: r.Answer}).ID() }

// A copyCount tells whether an answer holds all of a candidate. In some games it does not: a copy
// that is made from the answer has another merit.
type copyCount struct {
	Made   int `cbor:"1,keyasint"`
	Unlike int `cbor:"2,keyasint"`
}

// faithful means that merits can be compared, and that a copy is as good as its original. A rare
// exception may be rounding.
func (c copyCount) faithful() bool { return c.Unlike < 2 || 8*c.Unlike < c.Made }

func (g group) selection(crossable bool, random *rand.Rand) selection {
	return selection{width: g.Width, progress: g.Progress, penalty: g.Penalty, copies: g.Copies.faithful(), crossable: crossable, random: random}
}

// A selection is the step between two stages of population annealing.
type selection struct {
	// width is how many replicas go on.
	width    int
	progress float64
	penalty  penalty
	// strong keeps only the best quarter, of whatever families unless they can cross. It suits an outside solver, whose coolings have few stages.
	strong bool
	// Without copies, no replica is replaced.
	copies, crossable bool
	random            *rand.Rand
}

// next returns the replicas that follow own. Each of the worst among own and rivals is replaced by a
// copy of one of the best. The rivals are those of other jobs at the same stage.
func (s selection) next(own, rivals []replica) []replica {
	replaced := 0.25
	if s.strong {
		replaced = 0.75
	} else if s.crossable {
		// Crossover spreads good parts by itself, and needs parents that differ.
		replaced /= 2
	}
	own = slices.SortedStableFunc(slices.Values(own), s.penalty.bestFirst)[:min(len(own), s.width)]
	field := slices.SortedStableFunc(slices.Values(slices.Concat(own, rivals)), s.penalty.bestFirst)
	for i, r := range own {
		rank := slices.IndexFunc(field, func(other replica) bool { return s.penalty.bestFirst(other, r) >= 0 })
		// The fraction makes the share right in a small field too.
		if s.copies && float64(rank)+s.random.Float64() > (1-replaced)*float64(len(field)) {
			if donor, ok := s.donor(field, r); ok {
				own[i] = donor.copy()
				field[rank].Family = donor.Family
			}
		}
		if s.crossable {
			if mate := field[s.random.IntN(len(field))]; !bytes.Equal(mate.Answer, own[i].Answer) {
				own[i].Mate = new(mate.copy())
			}
		}
	}
	return own
}

// donor draws from the best quarter of the field, or the next that will do. So that the field stays
// diverse, a family may fill only a part of it, which grows as the cooling goes on.
func (s selection) donor(field []replica, worse replica) (donor replica, ok bool) {
	const firstShare = 0.25
	limit := max(2, float64(len(field))*(firstShare+(1-firstShare)*s.progress*s.progress))
	sizes := map[uint64]float64{}
	for _, r := range field {
		sizes[r.Family]++
	}
	for _, donor := range field[s.random.IntN(len(field))/4 : (len(field)+1)/2] {
		if s.penalty.bestFirst(donor, worse) < 0 && (s.strong && !s.crossable || donor.Family == worse.Family || sizes[donor.Family] < limit) {
			return donor, true
		}
	}
	return donor, false
}
