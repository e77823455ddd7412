package population

import (
	"math/rand/v2"
	"slices"
)

// A Parent is a member that was drawn for a job, once or more.
type Parent struct {
	Member Member `cbor:"1,keyasint"`
	Copies int    `cbor:"2,keyasint"`
}

// Open returns the members whose games can go on.
func (p Population) Open() Population {
	return slices.DeleteFunc(slices.Clone(p), func(m Member) bool { return m.Done })
}

// Draw picks limits.Members parents with replacement, each in proportion to
// its weight. It stops early when one more would pass limits.Bytes.
func (p Population) Draw(random *rand.Rand, replicate []float64, limits Limits) []Parent {
	if len(p) == 0 {
		return nil
	}
	cumulative := make([]float64, len(p))
	total := 0.0
	for i := range p {
		total += p[i].Weight(replicate)
		cumulative[i] = total
	}

	var parents []Parent
	places := map[int]int{}
	size := 0
	for range limits.Members {
		drawn, _ := slices.BinarySearch(cumulative, random.Float64()*total)
		if place, again := places[drawn]; again {
			parents[place].Copies++
			continue
		}
		if size += p[drawn].Size(); size > limits.Bytes && len(parents) > 0 {
			break
		}
		places[drawn] = len(parents)
		parents = append(parents, Parent{Member: p[drawn], Copies: 1})
	}
	return parents
}
