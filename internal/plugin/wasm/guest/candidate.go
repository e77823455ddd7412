package guest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// These are offsets in a candidate's record. Its standing (score, merit, scale and whether it is unscored) comes first.
const (
	meritAt        = 8
	scaleAt        = 16
	unscoredAt     = 24
	diceAt         = 32
	kindsAt        = 40
	kindAt         = 44
	violationAt    = 48
	penaltyAt      = 56
	candidateBytes = 64
)

const maxKinds = 256

// A candidate has an instance of its own, so a module can keep it in globals, and never free what it allocates.
type candidate struct {
	*instance
	record region
	kinds  int
	// now and before are the record since and before the latest change.
	now, before [candidateBytes]byte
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
	if c.kinds = int(little.Uint32(c.now[kindsAt:])); c.kinds > maxKinds {
		return nil, fmt.Errorf("%s set kinds to %d; there are at most %d", begin, c.kinds, maxKinds)
	}
	begun = true
	if float64At(c.now[penaltyAt:]) > 0 {
		return penalisedCandidate{c}, nil
	}
	return c, nil
}

// newRecord makes a candidate's record, which is zeros but for its seed.
func (in *instance) newRecord(random *rand.Rand) (record region) {
	in.reserve(&record, candidateBytes)
	bytes := in.memory.at(record.address, candidateBytes)
	clear(bytes)
	little.PutUint64(bytes[diceAt:], random.Uint64())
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
	c.now = [candidateBytes]byte(c.bytes())
	return steps
}

func (c *candidate) Undo() {
	c.must(undo)
	c.now = c.before
	record := c.bytes()
	copy(record[:diceAt], c.now[:])
	copy(record[violationAt:], c.now[violationAt:])
}

// Kinds implements games.Mixed. It is 0 in a module that has only one.
func (c *candidate) Kinds() int { return c.kinds }

func (c *candidate) SetKind(kind int) { little.PutUint32(c.bytes()[kindAt:], uint32(kind)) }

func (c *candidate) Score() (score int64, ok bool) {
	return int64(little.Uint64(c.now[:])), little.Uint32(c.now[unscoredAt:]) == 0
}

func (c *candidate) Merit() float64 { return float64At(c.now[meritAt:]) }
func (c *candidate) Scale() float64 { return float64At(c.now[scaleAt:]) }

func (c *candidate) Answer() []byte {
	c.must(answer)
	return c.output()
}

// A penalisedCandidate is one whose module has made its penalty positive. It implements games.Penalised.
type penalisedCandidate struct{ *candidate }

func (c penalisedCandidate) Violation() float64 { return float64At(c.now[violationAt:]) }

// SetPenalty corrects the merit itself, which saves the module an export.
func (c penalisedCandidate) SetPenalty(penalty float64) {
	merit := c.Merit() + (float64At(c.now[penaltyAt:])-penalty)*c.Violation()
	for _, record := range [][]byte{c.now[:], c.bytes()} {
		little.PutUint64(record[meritAt:], math.Float64bits(merit))
		little.PutUint64(record[penaltyAt:], math.Float64bits(penalty))
	}
}
