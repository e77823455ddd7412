//go:build unix

// Package guide runs the commands of the README, the tutorial and the other guides as a newcomer would.
package guide

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
)

var wanted = flag.Bool("guide", false, "build and run all the templates, which takes about a minute")

func needGuideFlag(t *testing.T) {
	if !*wanted {
		t.Skip("this test is slow; run it with: go test ./e2e/guide -guide")
	}
}

// A way is one language's path through the guide.
type way struct {
	language string
	sections []string
	needs    func(testing.TB)
	// says is what its commands must print.
	says []string
}

var ways = []way{
	{"go", []string{"Go"}, func(testing.TB) {}, []string{"ok      beam"}},
	{"c", []string{"WebAssembly"}, wasmtest.NeedClang, []string{"clang", "ok      beam"}},
	{"rust", []string{"WebAssembly"}, wasmtest.NeedRust, []string{"rustc", "ok      beam"}},
	{"cpp", []string{"Commands"}, wasmtest.NeedClang, []string{"ok      annealer"}},
	{"python", []string{"Commands", "A change of rules", "Several problems in one file"}, needPython,
		[]string{"ok      annealer", "this was a dry run", "scores that change: 3 of 3", "ok      join", "\n1018\n"}},
}

var boards = []string{"small", "medium", "large"}

func TestGuide(t *testing.T) {
	needGuideFlag(t)
	scripts := scriptsOf(t, "../../docs/writing-a-game.md")
	home := newHome(t)
	projects := make([]project, len(ways))
	followed := map[string]bool{}
	t.Run("ways", func(t *testing.T) {
		for i, way := range ways {
			var script string
			for _, section := range way.sections {
				script += scripts[section]
				followed[section] = true
			}
			t.Run(way.language, func(t *testing.T) {
				t.Parallel()
				way.needs(t)
				p := project{home, way.language}
				if way.language == "cpp" {
					script = strings.NewReplacer("--lang python", "--lang cpp", "cd mygame\n", "cd mygame\nmake CXX=clang++\n").Replace(script)
				}
				output := p.follow(t, strings.Replace(script, "--lang c ", "--lang "+way.language+" ", 1))
				for _, phrase := range way.says {
					if !strings.Contains(output, phrase) {
						t.Errorf("%q is not in:\n%s", phrase, output)
					}
				}
				projects[i] = p
				p.submit(t)
			})
		}
	})
	projects = slices.DeleteFunc(projects, func(p project) bool { return p == project{} })
	for section := range scripts {
		if !followed[section] {
			t.Errorf("nothing runs the commands under %q", section)
		}
	}
	t.Run("pulled answers", func(t *testing.T) { judgePulledAnswers(t, projects) })
	t.Run("odd answers", func(t *testing.T) { judgeOddAnswers(t, projects) })
}

// scriptsOf joins the sh blocks under each main heading.
func scriptsOf(t *testing.T, path string) map[string]string {
	scripts := map[string]string{}
	for _, b := range blocksOf(t, path) {
		if b.language == "sh" {
			scripts[b.section] += b.text
		}
	}
	return scripts
}

// judgePulledAnswers wants every template to give each answer the score that its own farm did.
func judgePulledAnswers(t *testing.T, projects []project) {
	t.Parallel()
	for _, author := range projects {
		var pulled struct {
			Answers map[string]struct{ Score int64 }
		}
		manifest, err := os.ReadFile(filepath.Join(author.folder(), "solutions", ".evofarm-manifest.json"))
		check(t, err)
		check(t, json.Unmarshal(manifest, &pulled))
		for _, board := range boards {
			answer, err := os.ReadFile(filepath.Join(author.folder(), "solutions", board+".moves"))
			check(t, err)
			want := pulled.Answers[board+".moves"].Score
			for _, judge := range projects {
				if got := judge.score(t, "problems/"+board+".board", string(answer)); got != fmt.Sprint(want) || want <= 0 {
					t.Errorf("%s pulled %s with %d, and %s says %s", author.language, board, want, judge.language, got)
				}
			}
		}
	}
}

func judgeOddAnswers(t *testing.T, projects []project) {
	t.Parallel()
	board := filepath.Join(t.TempDir(), "stripes.board")
	check(t, os.WriteFile(board, []byte("\uFEFF1213\r\n1214\r\n1213\r\n"), 0o644))
	for answer, want := range map[string]string{
		"":                            "0",
		"1 0\n0 0\n":                  "17",
		"\uFEFF1 2\r\n\r\n 1\t2 \r\n": "17",
		"0 0\n0 0\n0 0":               "3",
		"3 0\n":                       invalid, // a lone cell
		"1 0\n3 0\n":                  invalid, // a column that has closed
		"0 3\n":                       invalid,
		"0 -1\n":                      invalid,
		"0 4294967296\n":              invalid,
		"0 0 0\n":                     invalid,
		"0\n0\n":                      invalid,
		"0 0\nend\n":                  invalid,
	} {
		for _, judge := range projects {
			if got := judge.score(t, board, answer); got != want {
				t.Errorf("%s says %s to %q, want %s", judge.language, got, answer, want)
			}
		}
	}
}
