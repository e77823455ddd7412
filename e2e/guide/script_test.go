//go:build unix

package guide

import (
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/testenv"
)

// A block is fenced code, under a main heading.
type block struct{ section, language, text string }

func blocksOf(t *testing.T, path string) (blocks []block) {
	page, err := os.ReadFile(path)
	check(t, err)
	section, inBlock := "", false
	for line := range strings.Lines(string(page)) {
		switch language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case isFence:
			inBlock = !inBlock
			if inBlock {
				blocks = append(blocks, block{section: section, language: language})
			}
		case inBlock:
			blocks[len(blocks)-1].text += line
		case strings.HasPrefix(line, "## "):
			section = strings.TrimSpace(line[3:])
		}
	}
	return blocks
}

// run stops at the first command that fails, and otherwise returns the script's
// standard output. In place of the default ports it uses free ones, on loopback.
func (h home) run(t *testing.T, folder, script string, variables ...string) string {
	const prologue = `set -euo pipefail; trap 'kill $(jobs -p) || true; wait' EXIT` + "\n"
	nats := testenv.FreeAddress(t)
	script = strings.NewReplacer("127.0.0.1:4222", nats, "0.0.0.0:4222", nats,
		"--listen 127.0.0.1:7170", "--listen 127.0.0.1:0", "--listen 0.0.0.0:7170", "--listen 127.0.0.1:0").Replace(script)
	if regexp.MustCompile(`:(4222|7170)\b`).MatchString(script) {
		t.Fatalf("someone else's farm may be at a default port in:\n%s", script)
	}
	output, exit, err := process.Run(t.Context(), process.Spec{
		Args:   []string{"bash", "-x", "-c", prologue + script},
		Folder: folder,
		// Commands find the coordinator through the data folder, and until then nothing.
		Env: append(variables, h.path(), "XDG_STATE_HOME="+t.TempDir(), "EVOFARM_LISTEN=127.0.0.1:0", "EVOFARM_NATS_LISTEN="+nats, "EVOFARM_THREADS=1"),
	}, process.Limits{Time: hangLimit})
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, output, exit.Stderr)
	}
	t.Logf("%s", output)
	return string(output)
}

func wantPatterns(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("nothing printed %s", pattern)
		}
	}
}

// withMockContest moves a script's mock contest to a free port. In place of a second, it waits until that listens.
func withMockContest(t *testing.T, script string) string {
	_, port, err := net.SplitHostPort(testenv.FreeAddress(t))
	check(t, err)
	await := "until (: </dev/tcp/127.0.0.1/" + port + ") 2>/dev/null; do sleep 0.1; done"
	start := regexp.MustCompile(`(python3 mock_contest.py .*&\n)sleep 1\n`)
	if !start.MatchString(script) {
		t.Fatalf("no mock contest starts in:\n%s", script)
	}
	return start.ReplaceAllString(script, "sed -i.old s/8170/"+port+"/ mock_contest.py submit.yaml\n${1}"+await+"\n")
}
