package honeycomb

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

// expectAgreement plays the first choices. A second load of the problem, with no cached
// routes, then writes the answer for the judge.
func expectAgreement(t *testing.T, file games.File, phrases []string) (last *state) {
	t.Helper()
	p := load(t, file, 0, phrases...)
	s := p.NewSimulator(games.Weights{}).Start().(*state)
	var trace []games.Move
	for !s.Done() {
		trace = append(trace, s.Choices(nil)[0].Move)
		s.Apply(trace[len(trace)-1])
	}
	answer := load(t, file, 0, phrases...).NewSimulator(games.Weights{}).Answer(trace)
	if verdict, err := p.Judge(t.Context(), answer); err != nil || verdict.Score != s.score {
		t.Errorf("the state has %d, and the judge gives %+v, %v on %s", s.score, verdict, err, file.Data)
	}
	return s
}

func TestOddBoardsArePlayedToTheirEnd(t *testing.T) {
	swinging := func(y int) string {
		return fmt.Sprintf(`{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": %d}}`, y)
	}
	full := well(1, 1, 2, dot)
	full.Data = []byte(strings.Replace(string(full.Data), "[]", `[{"x": 0, "y": 0}]`, 1))
	for name, c := range map[string]struct {
		file  games.File
		locks int
	}{
		"one column":        {well(1, 6, 3, dot), 3},
		"one row":           {well(4, 1, 2, pair), 1},
		"no units":          {well(4, 4, 0, dot), 0},
		"too narrow":        {well(1, 4, 2, pair), 0},
		"full":              {full, 0},
		"widest":            {well(maskBits, 3, 2, dot), 2},
		"a pivot far below": {well(10, 6, 2, swinging(59)), 2},
		"a pivot far above": {well(10, 6, 2, swinging(-59)), 2},
	} {
		for _, phrases := range phraseLists {
			if s := expectAgreement(t, c.file, phrases); s.locked < c.locks {
				t.Errorf("%s: %d units lock, with %q", name, s.locked, phrases)
			}
		}
	}
}

func TestPhrasesThatStayInTheirRowCannotHoldUpTheRouter(t *testing.T) {
	// A tall board gives each row a small share of maxWork, and a ledge keeps the test
	// short.
	const width = 60
	var ledge []string
	for x := range width {
		ledge = append(ledge, fmt.Sprintf(`{"x": %d, "y": 5}`, x))
	}
	file := well(width, maxSide, 1, pair)
	file.Data = []byte(strings.Replace(string(file.Data), "[]", "["+strings.Join(ledge, ",")+"]", 1))
	s := expectAgreement(t, file, []string{"pkkpdbbd", "ssseespsps", "pb", "sd", "b", "p", "d", "k"})
	if fronts := len(s.sim.router.fronts); s.locked != 1 || s.matchState().used == 0 || fronts > 5*maxWork/maxSide {
		t.Errorf("%d units lock, with the phrases %b, after %d fronts", s.locked, s.matchState().used, fronts)
	}
}

func TestTheMostAndLongestPhrasesAreTaken(t *testing.T) {
	testenv.Slow(t)
	var phrases []string
	for i := range maxPhrases {
		phrases = append(phrases, fmt.Sprintf("%06b", i)+strings.Repeat("al", (maxPhraseLength-6)/2))
	}
	if s := expectAgreement(t, well(6, 6, 2, pair), phrases); s.locked != 2 {
		t.Errorf("%d units lock", s.locked)
	}
}
