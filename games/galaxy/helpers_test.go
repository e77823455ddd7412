package galaxy

import (
	"os"
	"path/filepath"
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

func wantError(tb testing.TB, err error, text string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		tb.Errorf("the error is %.300v, and should say %q", err, text)
	}
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	return string(data)
}

func sharedPath(tb testing.TB, name string) string {
	return testenv.Shared(tb, "games", "galaxy", name)
}

const examplePath = "../../examples/galaxy/fireflies.txt"

func saved(tb testing.TB, text string) (path string) {
	tb.Helper()
	path = filepath.Join(tb.TempDir(), "program.txt")
	check(tb, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func load(tb testing.TB, text string) *problem {
	tb.Helper()
	p, err := New().Load(tb.Context(), games.Source{File: games.File{Name: "program.txt", Data: []byte(text)}})
	check(tb, err)
	return p.(*problem)
}

func datumIn(tb testing.TB, text string) *datum {
	tb.Helper()
	d, err := parseDatum([]byte(text))
	check(tb, err)
	return d
}

// tight limits are soon reached, and make the collector run often.
var tight = limits{steps: 2_000_000, stack: 1 << 20, heap: 1 << 18, memoThreshold: defaultMemoThreshold}

// returning makes a program whose new state is the definition "it".
func returning(definitions string) string {
	return definitions + "\ngalaxy = ap t ap t ap ap cons 0 ap ap cons it ap ap cons nil nil"
}

func evaluate(tb testing.TB, definitions string, within limits) (result, error) {
	tb.Helper()
	p, err := parseProgram([]byte(returning(definitions)))
	check(tb, err)
	return newMachine(p, within).interact(tb.Context(), nil, nil, withData)
}
