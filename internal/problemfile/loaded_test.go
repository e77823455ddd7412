package problemfile_test

import (
	"context"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

var isle = games.File{Name: "isle.atlas", Data: []byte("region north\n0 0\n0 1\nregion south\n0 0\n0 10\n")}

func load(t *testing.T, game games.Game, file games.File) *problemfile.Loaded {
	t.Helper()
	loaded, err := problemfile.Load(t.Context(), game, file, nil)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestAFileOfOneProblemIsItsOwnSubmission(t *testing.T) {
	loaded := load(t, toygame.Tour{}, games.File{Name: "pair.cities", Data: []byte("cities\n0 0\n3 4\n")})
	report, err := loaded.Judge(t.Context(), []byte("1 0"))
	if err != nil || *report.Score != 14 || report.Outcome != "home" {
		t.Fatalf("got %+v, %v", report, err)
	}
	if joined, err := loaded.Join(report.Answers); err != nil || string(joined) != "1 0" {
		t.Errorf("joined: %q, %v", joined, err)
	}
}

func TestJudgingSeveralParts(t *testing.T) {
	loaded := load(t, toygame.Regions{}, isle)
	if whole, err := loaded.Judge(t.Context(), []byte("north: 1 0\nsouth: 1 0\n")); err != nil || *whole.Score != 22 {
		t.Errorf("both parts: %+v, %v", whole, err)
	}
	if half, err := loaded.Judge(t.Context(), []byte("south: 1 0\n")); err != nil || half.Score != nil || half.Verdicts["south"].Score != 20 {
		t.Errorf("one part: %+v, %v", half, err)
	}
	for submission, want := range map[string]string{
		"north: 1 0\nsouth: 1\n": "part south",
		"east: 1 0\n":            "no answer to isle.atlas",
		"nonsense":               "REGION: TOUR",
	} {
		_, err := loaded.Judge(t.Context(), []byte(submission))
		expectError(t, err, games.ErrInvalid, want)
	}
}

func TestABrokenFileIsNamedWithItsPart(t *testing.T) {
	_, err := problemfile.Load(t.Context(), toygame.Regions{}, games.File{Name: "torn.atlas", Data: []byte("region west\n0 0\noops\n")}, nil)
	expectError(t, err, problemfile.ErrUnusable, "torn.atlas: part west: city 1")
}

// fussy warns twice for each part, and panics when it puts parts together.
type fussy struct{ toygame.Regions }

type fussyProblem struct{ games.Problem }

func (fussy) Load(context.Context, games.Source) (games.Problem, error) { return fussyProblem{}, nil }
func (fussy) Join(games.File, map[string][]byte) ([]byte, error)        { panic("join") }
func (fussy) Combine(games.File, map[string]int64) (int64, bool)        { panic("combine") }
func (fussyProblem) Warnings() []string                                 { return []string{"damp", "dark"} }

func TestWarningsAreGivenOnce(t *testing.T) {
	if got := load(t, fussy{}, isle).Warnings; !slices.Equal(got, []string{"damp", "dark"}) {
		t.Errorf("got %q", got)
	}
}

func TestPanicsAreContained(t *testing.T) {
	loaded := load(t, fussy{}, isle)
	_, err := loaded.Join(nil)
	expectError(t, err, problemfile.ErrPanic, "join")
	_, err = loaded.Parts[0].Judge(t.Context(), nil)
	expectError(t, err, problemfile.ErrPanic, "part north")
	if score := loaded.Combine(map[string]int64{"north": 1}); score != nil {
		t.Errorf("a panic combines to %d", *score)
	}
}

func TestAJudgeThatIgnoresItsContextIsLeftBehind(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stubborn := toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
		interrupt()
		<-t.Context().Done()
		return nil
	}}
	_, err := load(t, stubborn, toygame.Cities("pair", 2, 1)).Judge(ctx, []byte("1 0"))
	expectError(t, err, context.Canceled, "")
}
