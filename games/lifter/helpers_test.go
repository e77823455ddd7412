package lifter

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func load(tb testing.TB, text string) *problem {
	tb.Helper()
	p, err := New().Load(tb.Context(), games.Source{File: games.File{Name: "test.map", Data: []byte(text)}})
	if err != nil {
		tb.Fatalf("%v, in the map\n%s", err, text)
	}
	return p.(*problem)
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// contestFile reads a file of the contest's data.
func contestFile(tb testing.TB, name string) string {
	tb.Helper()
	return readFile(tb, testenv.Shared(tb, "games", "lifter", filepath.FromSlash(name)))
}

func defaultSimulator(p *problem) *simulator {
	return p.NewSimulator(New().Info().DefaultWeights()).(*simulator)
}

// after returns the state that a route leads to.
func after(tb testing.TB, sim *simulator, route string) *state {
	tb.Helper()
	trace, err := sim.Trace([]byte(route))
	if err != nil {
		tb.Fatal(err)
	}
	s := sim.newState()
	for _, move := range trace {
		s.Apply(move)
	}
	return s
}

// judged returns the judge at the end of a route.
func judged(tb testing.TB, m *mine, route string) *judge {
	tb.Helper()
	commands, _ := readRoute([]byte(route))
	j := newJudge(m)
	if err := j.play(tb.Context(), commands); err != nil {
		tb.Fatal(err)
	}
	return j
}

// drawGrid writes a grid as a map file would, with O for an open lift.
func drawGrid(m *mine, cells []cell, liftOpen bool) string {
	text := make([]byte, 0, len(cells))
	for y := m.height; y >= 1; y-- {
		for _, c := range cells[m.at(1, y):][:m.width] {
			if c == lift && liftOpen {
				c = 'O'
			}
			text = append(text, byte(c))
		}
		text = append(text, '\n')
	}
	return string(text[:len(text)-1])
}

func (s *state) picture() string { return drawGrid(&s.sim.mine, s.grid.data, s.liftOpen()) }
func (j *judge) picture() string { return drawGrid(j.mine, j.cells, j.liftOpen) }

// ending names the outcome as the judge would if the route stopped here.
func (s *state) ending() string { return max(s.outcome, aborted).String() }
