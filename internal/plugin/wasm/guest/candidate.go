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

// A candidate has an instance of its own, so a module can keep it in globals, and never free what it allocates.
type candidate struct {
	*instance
	record region
	// now and before are the standing since and before the latest change.
	now, before [standingBytes]byte
}

// NewCandidate implements games.Malleable. The candidate holds memory until its Close.
func (p *Problem) NewCandidate(from []byte, weights games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	defer recoverFault(&err)
	c := &candidate{instance: p.instance()}
	p.untrack(c.instance)
	begun := false
	defer func() {
		if !begun {
			c.Close()
		}
	}()
	c.setWeights(weights)
	c.record = c.newRecord(random)
	var address, size uint64
	if from != nil {
		address, size = c.copyIn(&c.scratch, from)
	}
	if _, refused := c.call(begin, uint64(c.record.address), address, size); refused {
		return nil, c.refusal()
	}
	copy(c.now[:], c.bytes())
	begun = true
	return c, nil
}

// newRecord makes a candidate's record, which is zeros but for its seed.
func (in *instance) newRecord(random *rand.Rand) (record region) {
	in.reserve(&record, candidateBytes)
	bytes := in.memory.at(record.address, candidateBytes)
	clear(bytes)
	little.PutUint64(bytes[standingBytes:], random.Uint64())
	return record
}

// Cross implements games.Crossable. It uses an instance of its own, so it leaves nothing behind.
func (p *Problem) Cross(first, mate []byte, random *rand.Rand) (child []byte, err error) {
	defer recoverFault(&err)
	in := p.instance()
	defer p.drop(in)
	record := in.newRecord(random)
	firstAddress, firstSize := in.copyIn(new(region), first)
	mateAddress, mateSize := in.copyIn(new(region), mate)
	if _, refused := in.call(cross, uint64(record.address), firstAddress, firstSize, mateAddress, mateSize); refused {
		return nil, in.refusal()
	}
	return in.output(), nil
}

// Close frees the candidate's instance. The candidate must not be used again.
func (c *candidate) Close() { c.close() }

// StateBytes implements games.Sized.
func (c *candidate) StateBytes() int { return cap(c.memory.bytes) }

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
