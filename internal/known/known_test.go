package known

import (
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// forms all say that café scores 1303 and b scores -2.5.
var forms = map[string]string{
	"plain":                 "café\t1303\nb\t-2.5\n",
	"notes":                 "map\tscore\torigin\ncafé\t1303\tby a, b; 2012\nb\t-2.5\ta 5\" disk\n",
	"comments":              "# records\n\ncafé\t1303\n\t\n  # b\t7\nb\t-2.5",
	"Windows":               "\uFEFFName,Score\r\ncafé,1303\r\nb,-2.5\r\n,\r\n",
	"other bytes in a note": "café\t1303\tcaf\xe9\nb\t-2.5\n",
	"colons":                "café: 1,303\nb : -2.5\n",
	"dates":                 "map,score,when,year\ncafé,1303,2012-07-13 12:30,2012\nb,-2.5,13/07/2012,2012\n",
	"short row":             "map\tscore\tnote\ncafé\t1303\nb\t-2.5\tours\n",
	"decomposed":            "cafe\u0301\t1303\nb\t-2.5\n",
	"European":              "sep=;\nKarte;Punkte\ncafé;1.303\nb;-2,50\n",
	"quotes":                "\"map\", \"score\", \"note\"\n\"café\", \"1,303\", \"two\nlines\"\n\"b\", \"-2.5\", \"\"\n",
	"semicolon notes":       "café,1303,one; two\nb,-2.5,three; four\n",
	"columns by title":      "id,team,Best Known,Problem Name\n1,x,1303,café\n2,y,-2.5,b\n",
	"scores first":          "score\twhich\n1303\tcafé\n-2.5\tb\n",
	"exact title":           "map\tour score\trecord\ncafé\t1\t1303\nb\t1\t-2.5\n",
	"captions":              "Records, so far\nAs of 2012\n\nmap,score\ncafé,1303\nb,-2.5\n",
	"typeset":               " café \t+1\u202f303.00\nb\u200b\t−02.5\n",
	"none":                  "a\t-\ncafé\t1303\nc\t\nd\tN/A\nb\t-2.5\n",
	"bars":                  "café | 1303\nb | -2.5\n",
	"bars all round":        "|café|1303|\n|b|-2.5|\n",
	"Markdown":              "# Records\n\nSo far, in 2012: these.\n\n| # | Map | Score |\n|--:|:--|---|\n| 1 | [café](maps/a) | **1,303** |\n| 2 | `b` | -2.5 |\n\nThe end.\n",
	"bare Markdown":         "map | score\n--- | ---\ncafé | 1303\nb | -2.5\n",
	"JSON":                  "\uFEFF{\r\n\t\"caf\\u00e9\": 1.303e3,\r\n\t\"b\": -2.5, \"c\": null}",
	"JSON objects":          `{"café": {"by": "x", "score": 1303}, "b": {"score": "-2.5", "moves": [1]}}`,
	"JSON list":             `[{"id": 1, "score": 1303, "name": "café"}, {"name": "b", "score": -2.5}, {"name": "c"}]`,
	"JSON pairs":            `[["café", 1303], ["b", -2.5]]`,
	"JSON in a wrapper":     `{"version": 2, "scores": {"café":1303,"b":-2.5}}`,
	"JSON with a caption":   `{"updated": "2012-07-13", "records": [["café", 1303], ["b", -2.5]]}`,
	"joined":                "map\tscore\ncafé\t1303\nmap\tscore\nb\t-2.5\ncafé\t1303.0\n",
}

func TestEveryFormGivesTheSameScores(t *testing.T) {
	for form, text := range forms {
		if scores, err := Parse("k", []byte(text), ""); err != nil || !maps.Equal(scores, Scores{"café": "1303", "b": "-2.5"}) {
			t.Errorf("%s: got %v, %v", form, scores, err)
		}
	}
}

var refusals = map[string]string{
	"a\t1\nb\t1,234\n":                        `k:2: .*"b": "1,234" is ambiguous; write 1234, or 1.2340 if`,
	"a;1.234\n":                               `k:1: .*ambiguous`,
	"a\t1.5\nb\t1,5\nc\t1.234\n":              `k:3: .*ambiguous`,
	"a,1,234\n":                               `k: several columns .*: column 2, column 3; set the key known_column`,
	"map,score\na,12,5\n":                     `k: several columns .*: "score" \(column 2\), column 3;`,
	"a\t21x\tbest score\nb\t1\n":              `k:1: .*"21x" is not a plain number`,
	"a\tx21\nb\t1\n":                          `k:1: .*"x21" is not a plain number`,
	"map\tscore\na\tlots\n":                   `k:2: .*"lots" is not a plain number`,
	"a\t1\nb\t12,34,5\n":                      `k:2: .*is not a plain number`,
	"a\t1.23457E+11\n":                        `k:1: .*write it in full`,
	"a\t1\n# note\na\t2\n":                    `k:3: "a" has the score 2 here and 1 on line 1`,
	"é\t1\ne\u0301\t2\n":                      `k:2: .*on line 1`,
	"a.map\t1\na\t2\n":                        `k:1: "a.map" has the score 1 here and, as "a", 2 on line 2`,
	"a 1\nb\t2\n":                             `k:1: "a 1" has no score`,
	"a\t1\n\t2\n":                             `k:2: .*has no name`,
	"a\t1\t\"so far\nb\t2\n":                  `k:1: a quote is not closed`,
	"map,by,old score,new score\na,b,1,2":     `k: several .*"old score" \(column 3\), "new score" \(column 4\); set the key known_column`,
	"map,score\na,1.2E+11\n":                  `k:2: .*write it in full`,
	"map,score,leader\na,1,2":                 `k: several columns`,
	"map,best,world record\na,1,2":            `k: several columns`,
	"map,ours,theirs\na,1,2 (shared)":         `k: several columns`,
	"map,ours,theirs\na,1,-":                  `k: several columns`,
	"map,2011,2012\na,1,2":                    `k: several columns .*"2011"`,
	"map,best,note\na,1,234,x":                `k:2: there are more cells than titles`,
	"b\t1\ncaf\xe9\t1303\n":                   `k:2: the text is not UTF-8`,
	"{\"a\": 1,\n\"a\": 2}":                   `k:2: "a" has the score 2 here and 1 on line 1`,
	`[{"name": "a", "ours": 1, "theirs": 2}]`: `k: several columns .*"ours"`,
	`[1, 2]`:                     `k:1: "1" is not a name with a score`,
	`{"a": 1, "b": {"ours": 2}}`: `k:1: "b" has a list or an object, but "a" has a plain score`,
	`{"a": "1", "b": {"best": 2}, "c": {"best": 3}}`: `k:1: "b" has a list or an object, but "a" has a plain score`,
	`{"scores": {"a": [2], "b": 1}}`:                 `k:1: "a" has a list or an object, but "b" has a plain score`,
	`{"a": true}`:                                    `k:1: .*"true" is not a plain number`,
	"|map|ours|theirs|\n|-|-|-|\n|a|1|2|":            `k: several columns .*"ours" \(column 2\)`,
	"|map|best|\n|-|-|\n|a|146[1](u)|":               `k:3: .*is not a plain number`,
	"# nothing\n":                                    `k: is empty`,
	"a\x00,\x001\x00":                                `k:1: the text is not UTF-8: it has zero bytes, so it is binary, or UTF-16 with no byte order mark`,
	"PK\x03\x04\x00":                                 `k:1: the text is not UTF-8`,
}

func TestFaultsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range refusals {
		scores, err := Parse("k", []byte(text), "")
		if !errors.Is(err, problemfile.ErrUnusable) || !regexp.MustCompile("^"+want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, %v; want %s", text, scores, err, want)
		}
	}
}

func TestKnownColumnChooses(t *testing.T) {
	const text = "problem\tours\tTheir Best\t2012\tsame\tsame\na\t1\t2\t3\t4\t5\n"
	for column, want := range map[string]json.Number{"ours": "1", "their best": "2", "2012": "3", "6": "5", "same": "", "1": "", "7": "", "nobody": ""} {
		scores, err := Parse("k", []byte(text), column)
		if scores["a"] != want || want == "" && (err == nil || !strings.Contains(err.Error(), `"Their Best" (column 3)`)) {
			t.Errorf("%s: got %v, %v; want %q", column, scores, err, want)
		}
	}
}

func TestNamesFindTheirFiles(t *testing.T) {
	scores, err := Parse("k", []byte("Problem\tscore\na\t1\nmaze/a\t2\nb.map\t3\nv1.2\t4\nv1\t5\n7\t6\né\t7\nCave\t8\nTwin\t9\nTWIN\t10\nbig\t9223372036854775807\n"), "")
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]json.Number{
		"tour/a.map": "1", "maze/a.map": "2", "tour/b.map": "3", "tour/b.txt": "", "tour/v1.2.map": "4", "tour/v1.map": "5",
		"tour/cave.map": "8", "tour/CAVE.MAP": "8", "tour/Twin.map": "9", "tour/twin.map": "",
		"tour/7.json": "6", "tour/problem_7.json": "6", "tour/flood7.map": "", "tour/e\u0301.map": "7", "tour/big.map": "9223372036854775807",
	} {
		game, name, _ := strings.Cut(file, "/")
		if got, listed := scores.Of(nil, game, name); got != want || listed != (want != "") {
			t.Errorf("%s has %q, want %q", file, got, want)
		}
	}
}

func TestJSONNumbersAreNeverAmbiguous(t *testing.T) {
	for text, want := range map[string]json.Number{
		`{"a": 1.234}`: "1.234", `{"a": 1e+16}`: "10000000000000000", `{"a": 9223372036854775807}`: "9223372036854775807", `{"a": {"score": 7}}`: "7",
	} {
		if scores, err := Parse("k", []byte(text), ""); !maps.Equal(scores, Scores{"a": want}) {
			t.Errorf("%s: got %v, %v", text, scores, err)
		}
	}
	if _, err := Parse("k.json", []byte("{\n\"a\": 1,\n}"), ""); err == nil || !strings.HasPrefix(err.Error(), "k.json:3: it is not valid JSON") {
		t.Errorf("a stray comma gives %v", err)
	}
}

func TestPathsFindTheirFilesUnlessTheyAreAmbiguous(t *testing.T) {
	scores, err := Parse("k", []byte("mines/a.map,1\nC:\\in\\B.map,2\nsmall/c.map,3\nlarge/c.map,4\nin/tour/d.map,5\nold/e.map,6\ne,7\n"+
		"old/f.map,8\nnew/f,9\nold/G.map,8\nnew/g,9\nold/h.map,8\nnew/h,8\nold/i.map,8\nnew/i.txt,9\nold/tour/j.map,8\nnew/tour/j,9\n"), "")
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]json.Number{
		"maze/a.map": "1", "maze/b.map": "2", "maze/c.map": "", "tour/d.map": "5", "maze/d.map": "", "maze/e.map": "7",
		"maze/f.map": "", "maze/g.map": "", "maze/h.map": "8", "maze/i.map": "8", "tour/j.map": "",
	} {
		game, name, _ := strings.Cut(file, "/")
		if got, _ := scores.Of(problemfile.Catalogue{toygame.Tour{}}, game, name); got != want {
			t.Errorf("%s has %q, want %q", file, got, want)
		}
	}
}

func TestTheContestsOwnFiles(t *testing.T) {
	columns := map[string]string{"honeycomb": "best_qualifier_score"}
	for game, files := range map[string]map[string]json.Number{
		"lifter":    {"contest1.map": "212", "full10.map": "5749", "maze4.map": ""},
		"honeycomb": {"problem_0.json": "12539", "problem_24.json": "306206", "problem_25.json": ""},
	} {
		_, scores, err := Open(testenv.Shared(t, "games", game, "best-known.tsv"), columns[game])
		if err != nil {
			t.Fatal(err)
		}
		for file, want := range files {
			if got, _ := scores.Of(nil, game, file); got != want {
				t.Errorf("%s has %q, want %q", file, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range forms {
		f.Add([]byte(text))
	}
	for text := range refusals {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		scores, err := Parse("k", data, "")
		if (scores == nil) != errors.Is(err, problemfile.ErrUnusable) {
			t.Fatalf("got %v, %v", scores, err)
		}
		for name, score := range scores {
			_, exact := new(big.Rat).SetString(score.String())
			if name == "" || !exact || !json.Valid([]byte(score)) || readAs(withPoint(), score.String()) != score {
				t.Errorf("%q has the score %q", name, score)
			}
		}
	})
}
