package textbook_test

import (
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/benchmarks/textbook"
	"github.com/evofarm/evofarm/games"
)

const secret = "314159265358979323846264"

// A guessing game scores a point for each digit of the secret. The embedded interfaces
// stand for the methods that NRPA does not call.
type guessing struct {
	games.Problem
	games.Simulator
}

func (g guessing) NewSimulator(games.Weights) games.Simulator { return g }
func (guessing) Start() games.State                           { return &guess{} }

func (guessing) Answer(trace []games.Move) (answer []byte) {
	for _, move := range trace {
		answer = append(answer, byte(move))
	}
	return answer
}

type guess struct {
	games.State
	place, right int
}

func (g *guess) Choices(buffer []games.Choice) []games.Choice {
	for digit := games.Move('1'); digit <= '9'; digit++ {
		buffer = append(buffer, games.Choice{Move: digit, Weight: 1})
	}
	return buffer
}

func (g *guess) Apply(move games.Move) games.Events {
	if byte(move) == secret[g.place] {
		g.right++
	}
	g.place++
	return 0
}

func (g *guess) MoveName(move games.Move) uint64 { return uint64(g.place)<<8 | uint64(move) }
func (g *guess) Done() bool                      { return g.place == len(secret) }
func (g *guess) Score() (int64, bool)            { return int64(g.right), g.Done() }
func (g *guess) CopyFrom(other games.State)      { *g = *other.(*guess) }

// Chance would need 9²⁴ games, and a policy over the moves' codes cannot tell the places apart.
func TestNRPALearnsASecretByTheNamesOfMoves(t *testing.T) {
	nrpa := textbook.NRPA{Level: 2, Rate: 1}
	answer, err := nrpa.Solve(games.Info{}, guessing{}, textbook.Budget{Steps: 200_000}, rand.New(rand.NewPCG(1, 0)))
	if err != nil || string(answer) != secret {
		t.Errorf("got %s and %v, want %s", answer, err, secret)
	}
}
