package search

import (
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A glass is a spin glass: each pair of linked spins scores its weight if they are equal. It has many
// local optima. An answer has a byte for each spin.
type glass struct {
	games.Problem
	links [][]link
	// unit multiplies Merit, and scale is the hint.
	unit, scale float64
	// moody adds a random amount to each candidate's Merit.
	moody bool
	// begun has the answer of each call to NewCandidate.
	begun *[][]byte
}

type link struct {
	to     int
	weight int64
}

func newGlass(spins int) glass {
	g := glass{links: make([][]link, spins), unit: 1, scale: 1, begun: new([][]byte)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3 * spins {
		a := random.IntN(spins)
		b := (a + 1 + random.IntN(min(12, spins-1))) % spins
		weight := int64(random.NormFloat64() * 100)
		g.links[a] = append(g.links[a], link{b, weight})
		g.links[b] = append(g.links[b], link{a, weight})
	}
	return g
}

// agreement is what a spin's links score.
func (g glass) agreement(spins []byte, at int) (sum int64) {
	for _, l := range g.links[at] {
		if spins[l.to] == spins[at] {
			sum += l.weight
		}
	}
	return sum
}

func (g glass) score(spins []byte) (sum int64) {
	for at := range spins {
		sum += g.agreement(spins, at)
	}
	return sum / 2
}

func (g glass) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	*g.begun = append(*g.begun, answer)
	c := &spinCandidate{glass: g, spins: slices.Clone(answer), random: random}
	for len(c.spins) < len(g.links) {
		c.spins = append(c.spins, byte(random.IntN(2)))
	}
	c.points = g.score(c.spins)
	if g.moody {
		c.mood = 1e6 * random.Float64()
	}
	return c, nil
}

type spinCandidate struct {
	glass
	random  *rand.Rand
	spins   []byte
	points  int64
	mood    float64
	flipped int
}

func (c *spinCandidate) Change(float64) int {
	c.flipped = c.random.IntN(len(c.spins))
	c.Undo()
	return 1
}

func (c *spinCandidate) Undo() {
	c.points -= c.agreement(c.spins, c.flipped)
	c.spins[c.flipped] ^= 1
	c.points += c.agreement(c.spins, c.flipped)
}

func (c *spinCandidate) Merit() float64       { return c.unit*float64(c.points) + c.mood }
func (c *spinCandidate) Scale() float64       { return c.scale }
func (c *spinCandidate) Score() (int64, bool) { return c.points, true }
func (c *spinCandidate) Answer() []byte       { return slices.Clone(c.spins) }

// A crossedGlass takes the best of a few stretches from the mate.
type crossedGlass struct{ glass }

func (g crossedGlass) Cross(answer, mate []byte, random *rand.Rand) ([]byte, error) {
	best := answer
	for range 8 {
		child := slices.Clone(best)
		from := random.IntN(len(child))
		copy(child[from:min(len(child), from+40)], mate[from:])
		if g.score(child) > g.score(best) {
			best = child
		}
	}
	return best, nil
}
