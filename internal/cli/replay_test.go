package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// shownRegions draws only a list of the cities that have been visited.
type shownRegions struct{ toygame.Regions }

func (r shownRegions) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	problem, err := r.Regions.Load(ctx, source)
	return shownTour{Problem: problem}, err
}

type shownTour struct {
	games.Problem
	cities []string
}

func (shownTour) Legend() games.Legend      { return games.Legend{Width: 1, Height: 1} }
func (shownTour) Controls() []games.Control { return nil }
func (shownTour) Score() (int64, bool)      { return 0, false }
func (s shownTour) NewScene() games.Scene   { return &s }
func (s shownTour) Clone() games.Scene      { return &s }
func (s shownTour) Answer() []byte          { return []byte(strings.Join(s.cities, " ")) }

func (s shownTour) Draw(frame *games.Frame) {
	*frame = games.Frame{Facts: []games.Fact{{Label: "visited", Value: "[" + string(s.Answer()) + "]"}}}
}

func (shownTour) Inputs(answer []byte) (inputs []games.Input, _ error) {
	for word := range strings.FieldsSeq(string(answer)) {
		inputs = append(inputs, games.Input(word[0]-'0'))
	}
	return inputs, nil
}

func (s *shownTour) Play(input games.Input) error {
	city := strconv.Itoa(int(input))
	if slices.Contains(s.cities, city) {
		return games.Invalid("been there")
	}
	s.cities = append(slices.Clip(s.cities), city)
	return nil
}

func TestReplayOfAFileWithParts(t *testing.T) {
	inFolder(t, map[string]string{"isle.atlas": atlas, "pair.cities": pair, "both": "east: 1 0\nwest: 1 0\n", "west": "west: 1 0\n", "bad": "east: 1 1 0\n"})
	for line, ending := range map[string]string{"both": "home, score 2.50\n", "both --part west": "home, score 0.04\n", "west": "home, score 0.04\n"} {
		if book, _ := expect(t, 0, "replay isle.atlas "+line, shownRegions{}); !strings.HasSuffix(book, "-\n"+ending) || strings.Count(book, "visited") != 3 {
			t.Errorf("%s prints\n%s", line, book)
		}
	}
	book, fault := expect(t, 1, "replay isle.atlas bad", shownRegions{})
	contains(t, fault, "bad: part east: invalid answer")
	if strings.Count(book, "visited") != 2 || strings.Contains(book, "score") {
		t.Errorf("an invalid answer prints\n%s", book)
	}
	for line, want := range map[string]struct {
		code int
		says string
	}{
		"replay isle.atlas west --part east":      {1, "west: it holds no answer to isle, part east"},
		"replay isle.atlas both --part north":     {2, `no part "north"; its parts are east, west`},
		"replay isle.atlas missing":               {2, "missing: no such file"},
		"replay - -":                              {2, "only one"},
		"replay pair.cities both":                 {2, "the game tour cannot be drawn"},
		"replay pair.cities both --part east":     {2, "it has no parts"},
		"play pair.cities":                        {2, "the game tour cannot be drawn"},
		"play isle.atlas --from both":             {2, "play needs a terminal"},
		"play isle.atlas --from both --from-best": {2, "not both"},
		"play isle.atlas --from-best --data none": {1, "there is no farm in none"},
	} {
		_, stderr := expect(t, want.code, line, shownRegions{}, toygame.Tour{})
		contains(t, stderr, want.says)
	}
}
