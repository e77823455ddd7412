package answers

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A candidate is games.Mixed.
type candidate[T Number] struct {
	*problem[T]
	random      *rand.Rand
	kind        int
	penalty     float64
	now, before scored[T]
}

type scored[T Number] struct {
	answer    []T
	score     int64
	violation float64
}

func (p *problem[T]) NewCandidate(data []byte, _ games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	c := &candidate[T]{problem: p, random: random, penalty: 1}
	if data == nil {
		data = []byte(p.Write(p.Shape.start(random)))
	}
	if c.now.answer, err = p.read(data); err != nil {
		return nil, err
	}
	c.rescore()
	if p.Violation != nil {
		return penalised[T]{c}, nil
	}
	return c, nil
}

func (c *candidate[T]) rescore() {
	c.now.score, c.now.violation = c.Problem.Score(c.now.answer), c.violation(c.now.answer)
}

func (c *candidate[T]) Kinds() int       { return c.Shape.kinds() }
func (c *candidate[T]) SetKind(kind int) { c.kind = kind }

func (c *candidate[T]) Change(float64) (steps int) {
	c.now, c.before = c.before, c.now
	c.now.answer = append(c.now.answer[:0], c.before.answer...)
	c.Shape.change(c.now.answer, c.kind, c.random)
	if c.rounds {
		// The judge sees only what is written.
		written, err := c.read(c.Answer())
		if err != nil {
			written = c.before.answer
		}
		copy(c.now.answer, written)
	}
	c.rescore()
	return 1
}

func (c *candidate[T]) Undo() { c.now, c.before = c.before, c.now }

func (c *candidate[T]) Merit() float64 {
	merit := float64(c.now.score)
	if c.direction == games.Minimise {
		merit = -merit
	}
	return merit - c.penalty*c.now.violation
}

func (c *candidate[T]) Scale() float64       { return 1 }
func (c *candidate[T]) Score() (int64, bool) { return c.now.score, c.now.violation == 0 }
func (c *candidate[T]) Answer() []byte       { return []byte(c.Write(c.now.answer)) }

// penalised is games.Penalised too.
type penalised[T Number] struct{ *candidate[T] }

func (c penalised[T]) Violation() float64         { return c.now.violation }
func (c penalised[T]) SetPenalty(penalty float64) { c.penalty = penalty }
