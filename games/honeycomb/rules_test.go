package honeycomb

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/evofarm/evofarm/games"
)

func TestAnInvalidSolutionGetsThePlaceAndTheRule(t *testing.T) {
	p := load(t, well(15, 15, 2, dot), 0)
	for solution, want := range map[string]string{
		"Ei!Ei!":                        `character 4, 'E', takes the unit to a position that it has already held (0 of 2 units had locked)`,
		"d":                             `character 1, 'd', takes the unit`,
		"Ei!#":                          `character 4, '#', is not a command`,
		"a\u212a":                       "character 2, '\u212a', is not a command",
		strings.Repeat("p", 15) + "\na": `character 17, 'a', comes after the end of the game (2 of 2`,
	} {
		if _, err := p.Judge(t.Context(), []byte(solution)); !errors.Is(err, games.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", solution, err, want)
		}
	}
}

func TestRulingsThatNoOfficialScoreCovers(t *testing.T) {
	fullRow := games.File{Data: []byte(strings.Replace(string(well(2, 3, 1, dot).Data), "[]", `[{"x": 0, "y": 2}, {"x": 1, "y": 2}]`, 1))}
	for name, c := range map[string]struct {
		problem  *playable
		solution string
		score    int64
	}{
		"a skipped character breaks a phrase": {load(t, well(15, 15, 2, dot), 0), "e\ni!", 0},
		"a phrase listed twice counts once":   {load(t, well(15, 15, 2, dot), 0, "Ei!", "ei!"), "eI!", 306},
		"a full row goes at the first lock":   {load(t, fullRow, 0), "p", 101},
		"a unit wider than the board":         {load(t, well(1, 3, 1, pair), 0), "", 0},
	} {
		if verdict, err := c.problem.Judge(t.Context(), []byte(c.solution)); err != nil || verdict.Score != c.score {
			t.Errorf("%s: got %+v, %v, want %d", name, verdict, err, c.score)
		}
	}
}

func TestABrokenProblemGetsTheFieldAndTheCause(t *testing.T) {
	valid := string(well(5, 6, 12, pair).Data)
	for _, c := range []struct{ old, new, want string }{
		{`"width": 5, `, ``, "width: is missing"},
		{`"width": 5`, `"width": "5"`, "width: is not a whole number from 1 to 1000"},
		{`"height": 6`, `"height": 6.5`, "height: 6.5 is not a whole number"},
		{`[]`, `[{"x": 5, "y": 0}]`, "filled[0].x: 5 is not a whole number from 0 to 4"},
		{`[]`, `null`, "filled: is not a list"},
		{pair, ``, "units: is empty"},
		{`"pivot"`, `"centre"`, "units[0].pivot: is missing"},
		{`{"x": 1, "y": 0}`, `[1, 0]`, "units[0].members[1]: is not an object"},
		{`[0]`, `[0, -1]`, "sourceSeeds[1]: -1 is not"},
		{`[0]}`, "\n[0],}", "line 2: it is not valid JSON"},
	} {
		file := games.File{Data: []byte(strings.Replace(valid, c.old, c.new, 1))}
		if _, err := (game{}).Parts(file); err == nil || !strings.HasPrefix(err.Error(), c.want) || !(game{}).Recognise(file) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTheWayOfSavingChangesNothing(t *testing.T) {
	clean := well(5, 6, 12, pair)
	spread := strings.ReplaceAll(string(clean.Data), ", ", ",\r\n")
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(spread)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	reordered := `{"sourceSeeds": [0], "Width": 9, "note": {}, "sourceLength": 12.0, "units": [` + pair + `], "filled": [], "height": 6, "width": 5, "id": 1}`
	for _, data := range []string{"\xef\xbb\xbf" + spread + "\r\n", string(wide), reordered} {
		file := games.File{Data: []byte(data)}
		if got, want := load(t, file, 0).problemFile, load(t, clean, 0).problemFile; fmt.Sprint(got) != fmt.Sprint(want) || !(game{}).Recognise(file) {
			t.Errorf("%q reads as %v", data, got)
		}
	}
}

func TestWhatCannotBeUsedGetsAWarning(t *testing.T) {
	p, err := game{}.Load(t.Context(), games.Source{File: well(20, 3, 1, dot), Part: "0", Options: games.Options{phrasesOption: {`"ei!"`, "a"}}})
	check(t, err)
	if warnings := p.(games.Warner).Warnings(); len(warnings) != 1 || officialScore(t, p, []byte("aaa")) != 307 {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestASubmissionIsReadAsTheContestDid(t *testing.T) {
	file := games.File{Data: []byte(strings.Replace(string(well(15, 15, 2, dot).Data), "[0]", "[0, 7, 0]", 1))}
	list := []byte(`[{"problemId": 1, "seed": 0, "solution": "ei!"}, {"solution": " a ", "seed": 0, "problemId": 1, "tag": null},
		{"problemId": 2, "seed": 7, "solution": "b"}, {"problemId": 1, "seed": 8, "solution": "c"}]`)
	answers, err := game{}.Split(file, list)
	check(t, err)
	joined, err := game{}.Join(file, answers)
	check(t, err)
	tagged, err := game{}.Tag(joined, `"v2"`)
	check(t, err)
	if files, err := (game{}).Bundle(list); files != 2 || err != nil {
		t.Errorf("the list answers %d files: %v", files, err)
	}
	if want := `[{"problemId":1,"seed":0,"tag":"\"v2\"","solution":" a "}]` + "\n"; string(tagged) != want {
		t.Errorf("got %s, want %s", tagged, want)
	}
	if parts, _ := (game{}).Parts(file); !slices.Equal(parts, []string{"0", "7"}) {
		t.Errorf("the parts are %q", parts)
	}
	if _, err := (game{}).Split(file, []byte(`[{"problemId": 1, "seed": 0}]`)); !errors.Is(err, games.ErrInvalid) || !strings.Contains(err.Error(), "[0].solution: is missing") {
		t.Errorf("got %v", err)
	}
}
