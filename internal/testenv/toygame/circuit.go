package toygame

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Circuit has the files, answers and scores of Tour, but no moves: its tours
// are whole from the start, and improve by 2-opt.
type Circuit struct{ Tour }

// Info names the game "circuit".
func (c Circuit) Info() games.Info {
	info := c.Tour.Info()
	info.Name = "circuit"
	info.Events = nil
	return info
}

// Load reads the cities.
func (c Circuit) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	loaded, err := c.Tour.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return circuitProblem{loaded.(*problem)}, nil
}

// A circuitProblem does not embed its tours, which would make it Playable.
type circuitProblem struct{ tours *problem }

func (p circuitProblem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	return p.tours.Judge(ctx, answer)
}

// NewCandidate adds the cities that the answer lacks, in a random order.
func (p circuitProblem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	tour, err := p.tours.Trace(answer)
	if err != nil {
		return nil, err
	}
	tour = slices.DeleteFunc(tour, func(city games.Move) bool { return city == 0 })
	for _, city := range random.Perm(len(p.tours.roads)) {
		if city != 0 && !slices.Contains(tour, games.Move(city)) {
			tour = append(tour, games.Move(city))
		}
	}
	return &candidate{problem: p.tours, random: random, tour: append(tour, 0)}, nil
}

type candidate struct {
	problem *problem
	random  *rand.Rand
	tour    []games.Move
	// reversed is the stretch of tour that the latest change turned round.
	reversed []games.Move
}

func (c *candidate) Change(float64) (steps int) {
	one := c.random.IntN(len(c.tour) - 1)
	other := c.random.IntN(len(c.tour) - 1)
	c.reversed = c.tour[min(one, other) : max(one, other)+1]
	slices.Reverse(c.reversed)
	return 1
}

func (c *candidate) Undo() { slices.Reverse(c.reversed) }

func (c *candidate) length() (length int64) {
	from := games.Move(0)
	for _, to := range c.tour {
		length += c.problem.roads[from][to]
		from = to
	}
	return length
}

func (c *candidate) Merit() float64 { return -float64(c.length()) }

// Scale is a short road among the cities that scatter places.
func (*candidate) Scale() float64 { return 5 }

func (c *candidate) Score() (int64, bool) { return c.length() - c.problem.game.Overclaim, true }

func (c *candidate) Answer() []byte { return c.problem.Answer(c.tour) }
