package backup

import (
	"archive/zip"
	"bytes"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/internal/digest"
)

// The files in testdata/version1 must never change: they stand for users' backups.
func TestVersion1IsStillRead(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	check(t, w.AddFS(os.DirFS("testdata/version1")))
	check(t, w.Close())
	expectProblems(t, archive.Bytes(), sample("town", ""), sample("isle", "north"))
}

func TestAnOriginKeepsItsMate(t *testing.T) {
	p := sample("town", "")
	part := p.Revisions[0].Parts[0]
	answers, err := part.Read()
	check(t, err)
	learnt, err := part.Population()
	check(t, err)
	answers.Ledger.History[0].Origin.Mate = 1<<53 + 3
	learnt.Members[0].Origin.Mate = math.MaxUint64
	expectProblems(t, write(t, p), p)
}

func TestAPersonFindsTheFiles(t *testing.T) {
	files := unzip(t, write(t, sample("town", "")))
	for name, want := range map[string]string{
		"best/maze/town.route":                                                    "best\n",
		"problems/maze/town/0123456789ab/original/town.map":                       "#R.L#\n",
		"problems/maze/town/0123456789ab/answers/" + digest.Of([]byte("wrong\n")): "wrong\n",
		"problems/maze/town/0123456789ab/ledger.json":                             `"score": 9223372036854775807,`,
		"manifest.json": `"score": 92233720368547758.07`,
		"SHA256SUMS":    digest.Of([]byte("best\n")) + "  best/maze/town.route\n",
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, files[name])
		}
	}
}

func TestAnyNameHasAPathOfItsOwnEverywhere(t *testing.T) {
	long := strings.Repeat("é", 95)
	names := []string{"town", "Town", "TOWN", "town~2", "town.", "town ", " town", "a:b", "a?b", "a_b", "con", "COM1.x", "nul ", "..x", "._x",
		"__MACOSX", "straße", "strasse", "ı", "i", "日本", "\u202eexe", long, long + "x", "manifest", "<b>"}
	parts := []Text{"", "..", "../../x", "/", `c:\x`, "a/b", "A/B", "aux", "\xff", "\xfe", "x\ny", Text(strings.Repeat("p", 999))}
	var problems []Problem
	for _, name := range names {
		problems = append(problems, sample(name, ""))
	}
	problems = append(problems, sample("parts", parts...))
	problems[slices.Index(names, "manifest")].Revisions[0].FileName = manifestFile
	archive := write(t, problems...)
	expectProblems(t, archive, problems...)

	seen := map[string]bool{}
	for name := range unzip(t, archive) {
		if folded := strings.ReplaceAll(strings.ToLower(strings.ToUpper(name)), "ß", "ss"); seen[folded] || !filepath.IsLocal(name) {
			t.Errorf("%q collides or escapes", name)
		} else {
			seen[folded] = true
		}
		for element := range strings.SplitSeq(name, "/") {
			stem, _, _ := strings.Cut(strings.ToLower(element), ".")
			if element == "" || len(element) > 255 || strings.Trim(element, ". ") != element || strings.ContainsAny(element, "<>:\"\\|?*\n\u202e") ||
				slices.Contains([]string{"con", "com1", "nul", "aux"}, strings.TrimSpace(stem)) {
				t.Errorf("%q does not suit every system", name)
			}
		}
	}
}

func TestADesktopMayZipItAgain(t *testing.T) {
	problems := []Problem{sample("town", ""), sample("café", "é", "è")}
	files := unzip(t, write(t, problems...))
	for desktop, respell := range map[string]func(string) string{
		"the same":   func(name string) string { return name },
		"macOS":      func(name string) string { return "farm copy/" + norm.NFD.String(name) },
		"PowerShell": func(name string) string { return `backups\farm\` + strings.ReplaceAll(name, "/", `\`) },
		"dot":        func(name string) string { return "./" + name },
		"Explorer": func(name string) string {
			spelt, err := charmap.CodePage437.NewEncoder().String(name)
			check(t, err)
			return spelt
		},
	} {
		t.Run(desktop, func(t *testing.T) {
			again := folder{"__MACOSX/farm/._manifest.json": "x", "__MACOSX/manifest.json": "x"}
			for _, clutter := range []string{"best/", "best/.DS_Store", "best/Thumbs.db", "._manifest.json"} {
				again[respell(clutter)] = ""
			}
			again[respell("best/maze/mine.route")] = "added"
			for name, content := range files {
				again[respell(name)] = content
			}
			if strays := expectProblems(t, again.zip(t), problems...).Strays(); !slices.Equal(strays, []string{"best/maze/mine.route"}) {
				t.Errorf("the strays are %q", strays)
			}
		})
	}
}

func TestPopulationsGiveWayToAnswers(t *testing.T) {
	p := sample("isle", "north", "south")
	learnt, err := p.Current().Parts[0].Population()
	check(t, err)
	crowded := *learnt
	crowded.Members = slices.Repeat(crowded.Members, 100)
	p.Current().Parts[0].Population = constant(&crowded)

	var archive bytes.Buffer
	w := NewWriter(&archive, Farm{ID: "farm2345", Settings: settings})
	w.room = 10 << 10
	check(t, w.Add(p))
	check(t, w.Finish())
	p.Current().Parts[0].Population = nil
	if left := expectProblems(t, archive.Bytes(), p).Problems[0].PopulationsLeftOut; left != 1 {
		t.Errorf("%d populations are said to be left out", left)
	}
}

func TestEveryFileIsChecked(t *testing.T) {
	files := unzip(t, write(t, sample("town", "")))
	for name := range files {
		changed := maps.Clone(files)
		lacking := maps.Clone(files)
		changed[name] += " "
		delete(lacking, name)
		for _, damaged := range []folder{changed, lacking} {
			if _, err := open(t, damaged.zip(t)); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("with damage to %s, the error is %v", name, err)
			}
		}
	}
}
