package guest

import (
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A candidate's record has its standing (score, merit, scale and whether it is unscored), and then the state of
// its random number generator.
const (
	standingBytes  = 32
	candidateBytes = standingBytes + 8
)

// A candidate lives in the module's memory. An instance holds one at a time, so a problem's new candidate makes
// its previous candidate unusable.
type candidate struct {
	*instance
	record region
	// now and before are the standing since and before the latest change.
	now, before [standingBytes]byte
}

// NewCandidate implements games.Malleable.
func (p *Problem) NewCandidate(from []byte, weights games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	defer recoverFault(&err)
	// A fresh instance lets a module allocate for each candidate, and never free.
	if p.candidateInstance != nil {
		p.drop(p.candidateInstance)
	}
	p.candidateInstance = p.instance()
	c := &candidate{instance: p.candidateInstance}
	c.setWeights(weights)
	c.reserve(&c.record, candidateBytes)
	var address, size uint64
	if from != nil {
		address, size = c.copyIn(&c.scratch, from)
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
	c.before = c.now
	c.now = [standingBytes]byte(c.bytes())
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
