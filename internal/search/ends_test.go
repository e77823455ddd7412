package search

import (
	"math"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// Stairs are 40 choices of a step of 0 to 3, which move the score from base in
// the game's direction. They give no hints.
type stairs struct {
	games.Problem
	games.Simulator
	base, sign int64
}

func (s stairs) NewSimulator(games.Weights) games.Simulator { return s }
func (s stairs) Start() games.State                         { return &climber{stairs: s} }
func (stairs) Answer([]games.Move) []byte                   { return []byte("any") }

type climber struct {
	stairs
	moves, height int64
}

func (c *climber) Choices(buffer []games.Choice) []games.Choice {
	for step := range games.Move(4) {
		buffer = append(buffer, games.Choice{Move: step, Weight: 1})
	}
	return buffer
}

func (c *climber) Apply(step games.Move) games.Events {
	c.moves++
	c.height += int64(step)
	return 0
}

func (c *climber) Done() bool                          { return c.moves == 40 }
func (c *climber) Score() (int64, bool)                { return c.base + c.sign*c.height, true }
func (c *climber) Hash() uint64                        { return uint64(c.moves + 1) }
func (c *climber) CopyFrom(other games.State)          { *c = *other.(*climber) }
func (c *climber) AppendSnapshot(buffer []byte) []byte { return buffer }

func TestOnePointCountsAtBothEndsOfInt64(t *testing.T) {
	const top = 3 * 40
	for _, c := range []struct {
		direction  games.Direction
		base, sign int64
	}{
		{games.Maximise, 0, 1}, {games.Maximise, math.MaxInt64 - top, 1}, {games.Maximise, math.MinInt64, 1},
		{games.Minimise, 0, -1}, {games.Minimise, math.MinInt64 + top, -1}, {games.Minimise, math.MaxInt64, -1},
	} {
		task := oddTask(stairs{base: c.base, sign: c.sign}, "beam", 2000)
		task.Game.Direction = c.direction
		if _, best := runTask(t, task); best.Score != c.base+c.sign*top {
			t.Errorf("from %d, the beam gained %d of %d", c.base, c.sign*(best.Score-c.base), top)
		}
	}
}
