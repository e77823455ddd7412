package population

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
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

// FoundBy splits the population into one strategy's members and the others.
func (p Population) FoundBy(strategy string) (own, others Population) {
	for _, member := range p {
		if member.Origin.Strategy == strategy {
			own = append(own, member)
		} else {
			others = append(others, member)
		}
	}
	return own, others
}

// Leaders returns the n members with the best scores.
func (p Population) Leaders(direction games.Direction, n int) Population {
	leaders := slices.DeleteFunc(slices.Clone(p), func(m Member) bool { return m.Score == nil })
	slices.SortStableFunc(leaders, func(a, b Member) int { return compareScores(direction, &a, &b) })
	return leaders[:min(n, len(leaders))]
}

// Prospects returns the n open members with the best guides.
func (p Population) Prospects(n int) Population {
	prospects := p.Open()
	slices.SortStableFunc(prospects, func(a, b Member) int { return cmp.Compare(b.Guide, a.Guide) })
	return prospects[:min(n, len(prospects))]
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
		size += p[drawn].Size()
		if size > limits.Bytes && len(parents) > 0 {
			break
		}
		places[drawn] = len(parents)
		parents = append(parents, Parent{Member: p[drawn], Copies: 1})
	}
	return parents
}
