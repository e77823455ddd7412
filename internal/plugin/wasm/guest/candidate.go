package guest

import (
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// The record that describes a candidate has its standing, and then the state of its dice.
const (
	standingBytes  = 32
	candidateBytes = standingBytes + 8
)

// A candidate is the module's own, in whatever form it likes. An instance has
// one at a time, so a problem's new candidate ends its last.
type candidate struct {
	*instance
	record room
	// now and before are the standing since and before the latest change.
	now, before [standingBytes]byte
}

// NewCandidate implements games.Malleable.
func (p *Problem) NewCandidate(from []byte, weights games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	defer contain(&err)
	// A fresh instance lets a module allocate for each candidate, and never free.
	if p.workshop != nil {
		p.drop(p.workshop)
	}
	p.workshop = p.instance()
	c := &candidate{instance: p.workshop}
	c.setWeights(weights)
	c.reserve(&c.record, candidateBytes)
	var address, size uint64
	if from != nil {
		address, size = c.pass(&c.scratch, from)
	}
	clear(c.bytes())
	little.PutUint64(c.bytes()[standingBytes:], random.Uint64())
	if _, refused := c.call(begin, uint64(c.record.address), address, size); refused {
		return nil, c.refusal()
	}
	copy(c.now[:], c.bytes())
	return c, nil
}

func (c *candidate) bytes() []byte { return c.memory.at(c.record.address, candidateBytes) }

func (c *candidate) Change(floor float64) (steps int) {
	steps = int(uint32(c.must(change, uint64(c.record.address), math.Float64bits(floor))))
	c.before, c.now = c.now, [standingBytes]byte(c.bytes())
	return steps
}

func (c *candidate) Undo() {
	c.must(undo)
	c.now = c.before
	copy(c.bytes(), c.now[:])
}

func (c *candidate) Score() (score int64, ok bool) {
	return int64(little.Uint64(c.now[:])), little.Uint32(c.now[24:]) == 0
}

func (c *candidate) Merit() float64 { return float64At(c.now[8:]) }
func (c *candidate) Scale() float64 { return float64At(c.now[16:]) }

func (c *candidate) Answer() []byte {
	c.must(answer)
	return c.output()
}
