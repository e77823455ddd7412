//go:build unix

package guide

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
)

func TestTutorial(t *testing.T) {
	needGuideFlag(t)
	t.Parallel()
	needPython(t)
	home := newHome(t)
	for _, language := range []string{"python", "cpp"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			if language == "cpp" {
				wasmtest.NeedClang(t)
			}
			output := home.run(t, t.TempDir(), withMockContest(t, tutorialScript(t, language))+"kill $(jobs -p)\n", "CXX=clang++")
			wantPatterns(t, output,
				`(?m)^-30$`,
				`(?m)^large .* 1376 .* greedy`,
				`(?m)^small: 54 .*accepted`,
				`(?m)^EVOFARM_TOKEN=\S+ evofarm worker`,
				`(?ms)^large .* annealer .*^large: \d+ .*accepted.*scores that change: 3 of 3.*^large: \d+ .*accepted`,
			)
		})
	}
}

func TestWeights(t *testing.T) {
	needGuideFlag(t)
	t.Parallel()
	script := shortened(regexp.MustCompile(`--time \S+ --runs \S+`).ReplaceAllString(scriptsOf(t, "../../docs/weights.md")["Try an edit"], ""))
	output := newHome(t).run(t, t.TempDir(), script+"evofarm config --config farm.yaml\n")
	wantPatterns(t, output, `(?m)^Verdict: `, `(?s)lifter:\s+replicate:\s+#[^\n]*\s+lambda: 10 `)
}

// fileHeading is the first line of a block that the reader saves as a file.
var fileHeading = regexp.MustCompile(`^(?:#|//) (\w+\.\w+)(, at the end)?\n`)

// tutorialScript does what the page tells a reader of one language to do. In place of
// giving the search some seconds, it waits until the annealer has every best.
func tutorialScript(t *testing.T, language string) string {
	const await = `until [[ $(evofarm status | grep -Ec '^(small|medium|large) .* annealer') == 3 ]]; do sleep 0.5; done`
	var script strings.Builder
	for _, b := range blocksOf(t, "../../docs/tutorial.md") {
		switch heading := fileHeading.FindStringSubmatch(b.text); {
		case b.language == "sh":
			script.WriteString(strings.ReplaceAll(b.text, "sleep 30\n", await+"\n"))
		case b.language == "text":
		case heading == nil:
			t.Errorf("this block names no file:\n%s", b.text)
		case b.language == language || b.language == "yaml":
			redirect := ">"
			if heading[2] != "" {
				redirect = ">>"
			}
			fmt.Fprintf(&script, "cat %s %s <<'FILE'\n%sFILE\n", redirect, heading[1], b.text)
		}
	}
	if language == "python" {
		return script.String()
	}
	inCpp := strings.Replace(script.String(), "--lang python", "--lang cpp", 1)
	inCpp = regexp.MustCompile(`python3 (judge|greedy|annealer)\.py`).ReplaceAllString(inCpp, "./$1")
	inCpp = regexp.MustCompile(`(?m)^assets: .*\n`).ReplaceAllString(inCpp, "")
	return regexp.MustCompile(`(?m)^.*evofarm (score|game check|game push)`).ReplaceAllString(inCpp, "make\n$0")
}
