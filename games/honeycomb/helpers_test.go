package honeycomb

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func readFile(tb testing.TB, path string) games.File {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	return games.File{Name: "problem.json", Data: data}
}

func contestFile(tb testing.TB, number int) games.File {
	return readFile(tb, testenv.Shared(tb, "games", "honeycomb", "problems", fmt.Sprintf("problem_%d.json", number)))
}

// load has the contest's phrases if none are given.
func load(tb testing.TB, file games.File, seed uint32, phrases ...string) *playable {
	tb.Helper()
	source := games.Source{File: file, Part: partOf(seed)}
	if phrases != nil {
		source.Options = games.Options{phrasesOption: phrases}
	}
	p, err := game{}.Load(tb.Context(), source)
	check(tb, err)
	return p.(*playable)
}

// officialScore is 0 for a solution that breaks a rule.
func officialScore(tb testing.TB, p games.Problem, solution []byte) int64 {
	tb.Helper()
	verdict, err := p.Judge(tb.Context(), solution)
	if !errors.Is(err, games.ErrInvalid) {
		check(tb, err)
	}
	return verdict.Score
}

func replay(sim games.Simulator, trace []games.Move) games.State {
	s := sim.Start()
	for _, move := range trace {
		s.Apply(move)
	}
	return s
}

func scoreOf(s games.State) int64 {
	score, _ := s.Score()
	return score
}

// well returns an empty board with one unit, and seed 0.
func well(width, height, length int, unit string) games.File {
	return games.File{Name: "well.json", Data: fmt.Appendf(nil,
		`{"id": 1, "width": %d, "height": %d, "filled": [], "units": [%s], "sourceLength": %d, "sourceSeeds": [0]}`, width, height, unit, length)}
}

const (
	dot  = `{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": 0}}`
	pair = `{"members": [{"x": 0, "y": 0}, {"x": 1, "y": 0}], "pivot": {"x": 0, "y": 0}}`
)

// randomFile has odd units, full rows and now and then a board that is two words wide.
func randomFile(random *rand.Rand) games.File {
	width := 2 + random.IntN(8)
	height := 3 + random.IntN(9)
	if random.IntN(8) == 0 {
		width += 62
	}
	var filled, units []string
	for y := height / 2; y < height; y++ {
		density := random.Float64() * 1.2
		for x := range width {
			if random.Float64() < density {
				filled = append(filled, fmt.Sprintf(`{"x": %d, "y": %d}`, x, y))
			}
		}
	}
	near := func(span int) string {
		return fmt.Sprintf(`{"x": %d, "y": %d}`, random.IntN(span)-span/2, random.IntN(span)-span/2)
	}
	for range 1 + random.IntN(4) {
		var members []string
		for range 1 + random.IntN(4) {
			members = append(members, near(2+random.IntN(2)))
		}
		units = append(units, fmt.Sprintf(`{"members": [%s], "pivot": %s}`, strings.Join(members, ","), near(1+random.IntN(6))))
	}
	return games.File{Name: "random.json", Data: fmt.Appendf(nil,
		`{"id": 1, "width": %d, "height": %d, "filled": [%s], "units": [%s], "sourceLength": %d, "sourceSeeds": [5]}`,
		width, height, strings.Join(filled, ","), strings.Join(units, ","), 1+random.IntN(20))}
}

// phraseLists has those of the finals, and one that leaves no character free.
var phraseLists = [][]string{
	contestPhrases,
	{},
	{"pkkpdbbd", "aaaabbbb", "aabllp", "ssseespsps", "uuuuu", "ddddd"},
	{"pkkpdbbd", "ssseespsps", "pb", "sd"},
	{"3p'!.0", "2bcefy", "4aghij", "5lmno ", "qdrvz1", "xkstuw", "3", "22", "4q", "aa", "aaa"},
}
