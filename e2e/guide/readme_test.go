//go:build unix

package guide

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	// With this, go test drops its cached result when the program changes.
	_ "github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/internal/testenv"
)

// notRun has the README's commands that this test leaves out.
var notRun = []string{
	"go test ./...", // It runs this test.
	// Package e2e/compose runs these.
	"docker-compose up -d --build", "docker-compose logs coordinator",
}

// goInstall installs from the checkout what the README installs from the module's latest release.
const goInstall = `go() {
	[[ $1 == install ]] || { echo "the test cannot run: go $*" >&2; exit 1; }
	GOBIN=$BIN command go -C "$CHECKOUT" install -buildvcs=false "${2%@latest}"
}
`

func TestReadme(t *testing.T) {
	testenv.Slow(t)
	needPython(t)
	checkout, err := filepath.Abs("../..")
	check(t, err)
	h := home(t.TempDir())
	script := shortened(readmeScript(t, checkout))
	output := h.run(t, string(h), goInstall+script, "CHECKOUT="+checkout, "BIN="+h.bin(""))
	wantPatterns(t, output, `(?m)^quarry +lifter +[1-9]`, `(?m)^small +mygame +[1-9]`, `(?m)^Verdict: `)
	for _, path := range []string{"quarry.route", "small.moves"} {
		if _, err := os.Stat(filepath.Join(string(h), "contest", "solutions", path)); err != nil {
			t.Error(err)
		}
	}
}

func readmeScript(t *testing.T, checkout string) string {
	var script strings.Builder
	for _, b := range blocksOf(t, filepath.Join(checkout, "README.md")) {
		switch b.language {
		case "text":
		case "go":
			example, err := os.ReadFile(filepath.Join(checkout, "examples", "flowshop", "main.go"))
			check(t, err)
			if !strings.Contains(strings.ReplaceAll(string(example), "\n\t", "\n"), b.text) {
				t.Errorf("the flow shop example does not have this code:\n%s", b.text)
			}
		case "sh":
			for line := range strings.Lines(b.text) {
				if command, _, _ := strings.Cut(line, "#"); !slices.Contains(notRun, strings.TrimSpace(command)) {
					script.WriteString(line)
				}
			}
		default:
			t.Errorf("nothing runs this block; mark it as sh, or as text if it is output:\n%s", b.text)
		}
	}
	return script.String()
}

// shortened ends each search early, but not before every problem has an answer, however busy the machine is.
func shortened(script string) string {
	script = regexp.MustCompile(`evofarm solve [^#\n]*`).ReplaceAllString(script, "$0 --time 5m --set target=1 ")
	return regexp.MustCompile(`evofarm compare [^#\n]*`).ReplaceAllString(script, "$0 --time 50ms --runs 2 ")
}
