//go:build unix

package guide

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/testenv"
)

// hangLimit is far beyond what any way takes, so that a busy machine fails no test.
const hangLimit = 5 * time.Minute

// A home is a folder outside the checkout, with evofarm in its bin.
type home string

func newHome(t *testing.T) home {
	h := home(t.TempDir())
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", h.bin("evofarm"), "../../cmd/evofarm").CombinedOutput(); err != nil {
		t.Fatalf("building evofarm: %v\n%s", err, output)
	}
	// A version manager's stand-in for Python takes many times longer to start than Python does.
	if python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output(); err == nil {
		check(t, os.Symlink(strings.TrimSpace(string(python)), h.bin("python3")))
	}
	return h
}

func (h home) bin(program string) string { return filepath.Join(string(h), "bin", program) }

func (h home) path() string {
	return "PATH=" + h.bin("") + string(os.PathListSeparator) + os.Getenv("PATH")
}

func needPython(tb testing.TB) {
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Missing(tb, "python3")
	}
}

// A project is what the guide makes of one template.
type project struct {
	home
	language string
}

func (p project) parent() string { return filepath.Join(string(p.home), p.language) }
func (p project) folder() string { return filepath.Join(p.parent(), "mygame") }

func (p project) program() string {
	if p.language == "go" {
		return filepath.Join(p.folder(), "mygame")
	}
	return p.bin("evofarm")
}

// follow runs the guide's commands, and returns their standard output. It
// changes two things: the ports are free ones, and in place of giving the search
// ten seconds it waits until every problem has points.
func (p project) follow(t *testing.T, script string) string {
	check(t, os.Mkdir(p.parent(), 0o755))
	const await = `until status=$("$PROGRAM" status --json) && ! grep -Eq '"score": (null|0)' <<<"$status"; do sleep 0.2; done`
	return p.run(t, p.parent(), strings.ReplaceAll(script, "sleep 10\n", await+"\n"), "PROGRAM="+p.program())
}

// submit follows the project's own README to the mock contest, and then sends it an answer that it must refuse.
func (p project) submit(t *testing.T) {
	needPython(t)
	const refused = `echo "0 0 0" > wrong; python3 send.py "$(grep -o 'http://[0-9.:]*' submit.yaml)" small wrong`
	script := withMockContest(t, scriptsOf(t, filepath.Join(p.folder(), "README.md"))["Submit"])
	output := p.run(t, p.folder(), script+refused, "EVOFARM_SUBMIT_INTERVAL=1ms")
	wantPatterns(t, output, `(?m)^large: \d+ .*accepted`, `(?m)^invalid: .*COLUMN ROW`)
}

const invalid = "invalid"

// score returns the judge's score, or invalid.
func (p project) score(t *testing.T, problem, answer string) string {
	args := []string{p.program(), "score", problem, "-"}
	if p.language != "go" {
		args = append(args, "--game", ".")
	}
	spec := process.Spec{Args: args, Folder: p.folder(), Env: []string{p.path()}, Stdin: strings.NewReader(answer)}
	output, exit, err := process.Run(t.Context(), spec, process.Limits{Time: hangLimit})
	if exit.Code == 1 && strings.Contains(exit.Stderr, "invalid answer") {
		return invalid
	}
	if err != nil {
		t.Fatalf("%s on %q: %v\n%s", p.language, answer, err, exit.Stderr)
	}
	return strings.TrimSpace(string(output))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
