package search

import (
	"math"
	"math/bits"
	"sync"
)

// rng is the wyrand generator. It is here, rather than math/rand, because a
// step of a fast game costs about as much as a few calls through an interface.
type rng uint64

// Uint64 also makes rng a rand.Source.
func (d *rng) Uint64() uint64 {
	*d += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*d), uint64(*d)^0xe7037ed1a0b428db)
	return high ^ low
}

// below is uniform in [0, n).
func (d *rng) below(n int) int {
	high, _ := bits.Mul64(d.Uint64(), uint64(n))
	return int(high)
}

// fraction is uniform in [0, 1).
func (d *rng) fraction() float32 {
	return float32(d.Uint64()>>40) / (1 << 24)
}

// exponentials are evenly spread quantiles of the exponential distribution.
var exponentials = sync.OnceValue(func() (table *[2048]float32) {
	table = new([2048]float32)
	for i := range table {
		table[i] = float32(-math.Log((float64(i) + 0.5) / float64(len(table))))
	}
	return table
})
