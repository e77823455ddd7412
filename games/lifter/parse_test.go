package lifter

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/evofarm/evofarm/games"
)

// fullMap has every kind of cell and of metadata.
const fullMap = `  #######
###.*@ W#
#R\!A.1 #
#. .. .\L
#########

Water 1
Flooding 7
Waterproof 4
Growth 3
Razors 2
Trampoline A targets 1
`

// savedVariants returns a text as various editors and shells would save it.
func savedVariants(t *testing.T, text string) map[string]string {
	t.Helper()
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"CRLF":               crlf,
		"byte order mark":    "\uFEFF" + text,
		"UTF-16":             utf16,
		"blank lines before": "\n\r\n" + text,
		"blank lines after":  text + "\n \n\n",
		"no final newline":   strings.TrimSuffix(text, "\n"),
	}
}

func TestSavedMapsEqualTheCleanOne(t *testing.T) {
	variants := savedVariants(t, fullMap)
	grid, metadata, _ := strings.Cut(fullMap, "\n\n")
	variants["upper case"] = grid + "\n\n" + strings.ToUpper(metadata)
	variants["lower case"] = grid + "\n\n" + strings.ToLower(metadata)
	variants["loose spacing"] = grid + "\n\n\n" + strings.NewReplacer(" ", " \t", "\n", " \n\n ").Replace(metadata)
	variants["overridden"] = grid + "\n\nWater 3\nTrampoline A targets 9\n" + metadata

	clean := load(t, fullMap)
	want := after(t, defaultSimulator(clean), "RRR")
	for name, text := range variants {
		p := load(t, text)
		if !reflect.DeepEqual(p.mine, clean.mine) {
			t.Errorf("%s: got %+v, want %+v", name, p.mine, clean.mine)
		}
		got := after(t, defaultSimulator(p), "RRR")
		if got.Hash() != want.Hash() || !bytes.Equal(got.AppendSnapshot(nil), want.AppendSnapshot(nil)) {
			t.Errorf("%s: the hash or the snapshot differs", name)
		}
		if !New().Recognise(games.File{Name: "mine.txt", Data: []byte(text)}) {
			t.Errorf("%s: not recognised", name)
		}
	}
}

func TestShortRowsAreFilledAndDefaultsHold(t *testing.T) {
	m := load(t, "R\n \n#@\\ \n").mine
	if got, want := drawGrid(m, m.cells, false), "R   \n    \n#@\\ "; got != want {
		t.Errorf("got the grid %q, want %q", got, want)
	}
	got := []int{m.lambdas, m.water, m.flooding, m.waterproof, m.growth, m.razors}
	if want := []int{2, 0, 0, 10, 25, 0}; !slices.Equal(got, want) {
		t.Errorf("got the numbers %v, want %v", got, want)
	}
}

func TestBrokenMapsGetLineAndCause(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"\n\n", "line 1: the map is empty"},
		{"\n#L\n##\n", "line 2: the grid that starts here has no robot (R); it ends at line 3"},
		{"\n#R\nR#", "line 3, column 1: a second robot; the first is at line 2, column 2"},
		{"R\n.x", "line 2, column 2: 'x' is not a cell"},
		{"Rλ", "line 1, column 2: 'λ' is not a cell"},
		{"R\xFF.", "line 1, column 2: byte 0xFF is not text"},
		{"R\tL", "line 1, column 2: a tab"},
		{"R.O", "line 1, column 3: an open lift"},
		{"RL\n \nWater 1", "line 3, column 2: metadata inside the grid"},
		{"RL\n\n\nWater", "line 4: Water takes one number"},
		{"RL\n\nWater 1 2", "line 3: Water takes one number"},
		{"RL\n\nGrowth 2.5", `line 3: Growth must be a whole number from 0 to 1000000000, not "2.5"`},
		{"RL\n\nFlooding -1", "line 3: Flooding must be a whole number"},
		{"RL\n\nRazors 1000000001", "line 3: Razors must be a whole number"},
		{"RL\n\nWater 99999999999999999999", "line 3: Water must be a whole number"},
		{"RA1", "line 1, column 2: trampoline A has no target"},
		{"RA1\n\nTrampoline A targets 2", "line 3: trampoline A targets 2, which is not in the grid"},
		{"RA11\n\nTrampoline A targets 1", "line 1, column 4: a second target 1"},
		{"RA1\n\nTrampoline A 1", "line 3: a trampoline's line must read"},
		{"RA1\n\nTrampoline J targets 1", `line 3: a trampoline is a letter from A to I, not "J"`},
		{"RA1\n\nTrampoline A targets 0", `line 3: a target is a digit from 1 to 9, not "0"`},
		{"R\n" + strings.Repeat(".", maxSide+1), "line 2: the row is 10001 cells wide; the limit is 10000"},
		{"R\n" + strings.Repeat(".\n", maxSide), "line 10001: too many rows"},
		{strings.Repeat(".", maxSide) + strings.Repeat("\n.", 2000), "line 1601: the mine has reached 10000x1601 cells"},
	} {
		if _, err := parseMine(t.Context(), []byte(test.text)); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestLargestValuesArePlayable(t *testing.T) {
	p := load(t, "RW\\L\n\nWater 1000000000\nFlooding 1000000000\nWaterproof 1000000000\nGrowth 1000000000\nRazors 1000000000")
	if s, j := after(t, defaultSimulator(p), "SRRR"), judged(t, p.mine, "SRRR"); s.outcome != won || j.outcome != won {
		t.Errorf("the simulator says %s and the judge %s, want won", s.outcome, j.outcome)
	}
}

func TestIgnoredMetadataGivesBoundedWarnings(t *testing.T) {
	got := load(t, "RL\n\nTrampoline B targets 2\nAuthor me").Warnings()
	want := []string{`line 4: ignored unknown metadata "Author"`, "line 3: ignored trampoline B, which is not in the grid"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	got = load(t, "RL\n\n"+strings.Repeat("junk\n", 1000)).Warnings()
	if len(got) != maxWarnings+1 || got[maxWarnings] != "ignored 995 more lines of metadata" {
		t.Errorf("got %q", got)
	}
}

func TestLoadCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parseMine(ctx, []byte(fullMap)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestRecognise(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"a.map", "broken", true},
		{"A.MAP", "", true},
		{"a.Map.txt", "broken", true},
		{"stdin", fullMap, true},
		{"tiny.txt", "#R\\L#", true},
		{"typo.txt", strings.Replace(fullMap, "*", "x", 1), true},
		{"no-robot.txt", strings.Replace(fullMap, "R", ".", 1), true},
		{"README", fullMap, false},
		{"notes.md", fullMap, false},
		{"notes", "# RELEASE\n\nThese are the maps.", false},
		{"notes.txt", "Run L. first, then Read on.", false},
		{"a.map.route", "LRWWW.", false},
		{"route.txt", "LDRDDRRLLWWWWWWWWWWWWA\n", false},
		{"problem", `{"R": 1, "L": [2.5]}`, false},
		{"config", "# R, L\nworkers: 2\n", false},
		{"empty.txt", "", false},
	} {
		if got := New().Recognise(games.File{Name: test.name, Data: []byte(test.text)}); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
