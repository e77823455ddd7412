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

// notRun has the README's commands that this test leaves out. Other blocks than
// sh are allowed only as text, which is for output.
var notRun = []string{
	"go test ./...",                // It runs this test.
	".ci/run",                      // So does this.
	"docker-compose up -d --build", // Package e2e/compose runs it.
}

// goInCheckout lets the commands run in a scratch folder, so that they leave
// nothing in the checkout. A copy of the source would be compiled afresh.
const goInCheckout = `go() {
	[[ $1 =~ ^(run|install)$ && $2 == ./* ]] || { echo "the test cannot run: go $*" >&2; exit 1; }
	GOBIN=$BUILT command go -C "$CHECKOUT" install -buildvcs=false "$2"
	if [[ $1 == run ]]; then "$BUILT/${2##*/}" "${@:3}"; else ln -s "$BUILT" "$BIN"; fi
}
`

func TestReadme(t *testing.T) {
	testenv.Slow(t)
	checkout, err := filepath.Abs("../..")
	check(t, err)
	h := home(t.TempDir())
	scratch := filepath.Join(string(h), "evofarm")
	check(t, os.CopyFS(filepath.Join(scratch, "examples"), os.DirFS(filepath.Join(checkout, "examples"))))

	script := shortened(readmeScript(t, filepath.Join(checkout, "README.md")))
	output := h.run(t, scratch, goInCheckout+script, "CHECKOUT="+checkout, "BUILT="+t.TempDir(), "BIN="+h.bin(""), "EVOFARM_STEPS="+fewSteps)
	for _, pattern := range []string{`(?m)^quarry +(lifter +)?[1-9]`, `(?m)^cistern .* (no better|new best)`, `(?m)^EVOFARM_TOKEN=\S+ evofarm worker`} {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("nothing printed %s", pattern)
		}
	}
	for _, path := range []string{"evofarm/solutions/quarry.route", "contest/solutions/quarry.route", "contest/mygame/game.yaml", "contest/farm.zip"} {
		if _, err := os.Stat(filepath.Join(string(h), path)); err != nil {
			t.Error(err)
		}
	}
}

func readmeScript(t *testing.T, path string) string {
	var script strings.Builder
	for _, b := range blocksOf(t, path) {
		switch b.language {
		case "text":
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

// fewSteps give every example mine an answer, however busy the machine is.
const fewSteps = "100000"

func shortened(script string) string {
	script = regexp.MustCompile(`(solve .*)--time \S+`).ReplaceAllString(script, "$1")
	script = regexp.MustCompile(`evofarm compare [^#\n]*`).ReplaceAllString(script, "$0 --time 50ms --runs 2 ")
	return strings.ReplaceAll(script, "sleep 1;", "sleep 0.1;")
}
