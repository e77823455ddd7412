package conform_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
)

// In a dial, an answer is a number from 0 to 9, and only those below 2 are valid. It is its own game and problem.
type dial struct {
	flaw string
	// drift is what candidates add to the score, which is about a million.
	drift int64
}

func (dial) Info() games.Info          { return games.Info{Name: "dial", Rules: 1, AnswerEnding: ".out"} }
func (dial) Recognise(games.File) bool { return true }

func (d dial) Load(context.Context, games.Source) (games.Problem, error) { return d, nil }

func (dial) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	if n, err := strconv.Atoi(string(answer)); err == nil && n >= 0 && n < 2 {
		return games.Verdict{Score: 1e6 + int64(n)}, nil
	}
	return games.Verdict{}, games.Invalid("it is not 0 or 1")
}

func (d dial) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	n, _ := strconv.Atoi(string(answer))
	if n >= 2 && d.flaw == "refuses invalid answers" {
		return nil, errors.New("invalid")
	}
	return &dialCandidate{dial: d, random: random, now: n}, nil
}

type dialCandidate struct {
	dial
	random            *rand.Rand
	kind, now, before int
	penalty           float64
}

func (c *dialCandidate) Kinds() int       { return 3 }
func (c *dialCandidate) SetKind(kind int) { c.kind = kind }

func (c *dialCandidate) Change(float64) int {
	c.before, c.now = c.now, c.random.IntN(10)
	if c.kind == 2 && c.flaw == "last kind is free" {
		return 0
	}
	return 1
}

func (c *dialCandidate) Violation() float64 {
	if c.flaw == "misses a violation" {
		return float64(max(0, c.now-5)) / 1000
	}
	return float64(max(0, c.now-1)) / 1000
}

func (c *dialCandidate) SetPenalty(penalty float64) {
	if c.flaw != "ignores the penalty" {
		c.penalty = penalty
	}
}

func (c *dialCandidate) Undo()                { c.now = c.before }
func (c *dialCandidate) Merit() float64       { return float64(c.now) - c.penalty*c.Violation() }
func (c *dialCandidate) Scale() float64       { return 1 }
func (c *dialCandidate) Score() (int64, bool) { return 1e6 + int64(c.now) + c.drift, c.now < 2 }
func (c *dialCandidate) Answer() []byte       { return []byte(strconv.Itoa(c.now)) }

func TestKindsPenaltiesAndDriftAreChecked(t *testing.T) {
	for game, want := range map[dial]string{
		{}:                                "",
		{drift: 50}:                       "",
		{drift: -1000}:                    "",
		{drift: 2000}:                     "but the judge gives",
		{flaw: "last kind is free"}:       "it costs 0 steps",
		{flaw: "misses a violation"}:      "no score and a violation of 0",
		{flaw: "ignores the penalty"}:     "the two must be equal",
		{flaw: "refuses invalid answers"}: "from the invalid answer",
	} {
		err := conform.Check(t.Context(), game, games.File{Name: "p", Data: []byte("p")})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gets %v, not %q", game, err, want)
		}
	}
}
