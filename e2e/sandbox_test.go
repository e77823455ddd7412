//go:build unix

package e2e

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// hall is a mine whose scores can be worked out by hand.
const (
	hall = "########\n#R.\\.\\.L\n########\n"
	// bestRoute wins with two lambdas in six moves: 2*75 - 6.
	bestRoute, bestScore = "RRRRRR", 144
	// shortRoute aborts with one lambda after two moves: 50 - 2.
	shortRoute = "RRA"
	// richerHall has a third lambda on the same way.
	richerHall = "########\n#R\\\\.\\.L\n########\n"
)

// A sandbox is a user's working folder and environment. No command in it uses
// a default port, or the machine's folder for temporary files.
type sandbox struct {
	t           *testing.T
	folder      string
	temporary   string
	environment []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	t.Parallel()
	s := &sandbox{t: t, folder: t.TempDir(), temporary: t.TempDir()}
	s.environment = []string{"EVOFARM_LISTEN=127.0.0.1:0", "EVOFARM_THREADS=1", "TMPDIR=" + s.temporary, "XDG_STATE_HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	return s
}

// with returns the same folder with more variables.
func (s *sandbox) with(variables ...string) *sandbox {
	other := *s
	other.environment = slices.Concat(s.environment, variables)
	return &other
}

// stranger returns the sandbox of another user, or of another machine.
func (s *sandbox) stranger() *sandbox {
	other := s.with("XDG_STATE_HOME=" + s.t.TempDir())
	other.folder = s.t.TempDir()
	return other
}

func (s *sandbox) command(args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = s.folder
	command.Env = s.environment
	return command
}

func (s *sandbox) start(args ...string) *process {
	s.t.Helper()
	return launch(s.t, s.command(args...))
}

func (s *sandbox) run(args ...string) result {
	s.t.Helper()
	return s.start(args...).wait()
}

func (s *sandbox) pipe(input string, args ...string) result {
	s.t.Helper()
	command := s.command(args...)
	command.Stdin = strings.NewReader(input)
	return launch(s.t, command).wait()
}

func (s *sandbox) path(name string) string { return filepath.Join(s.folder, name) }

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	check(s.t, os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	check(s.t, err)
	return string(content)
}

func (s *sandbox) lacks(name string) {
	s.t.Helper()
	if _, err := os.Stat(s.path(name)); !errors.Is(err, fs.ErrNotExist) {
		s.t.Errorf("%s should not exist", name)
	}
}

// answers returns the visible files of a folder, by name.
func (s *sandbox) answers(folder string) map[string]string {
	s.t.Helper()
	entries, err := os.ReadDir(s.path(folder))
	check(s.t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			contents[entry.Name()] = s.read(filepath.Join(folder, entry.Name()))
		}
	}
	return contents
}

// A servedFarm is a running coordinator.
type servedFarm struct {
	*process
	api, nats string
}

func (s *sandbox) coordinator(args ...string) servedFarm {
	s.t.Helper()
	p := s.start(append([]string{"coordinator", "--nats-listen", "127.0.0.1:0"}, args...)...)
	return servedFarm{p, p.await(`api=(\S+)\s`), p.await(`nats=(\S+)\s`)}
}

func (s *sandbox) status(args ...string) farmReport {
	s.t.Helper()
	return decode[farmReport](s.run(append([]string{"status", "--json"}, args...)...).exits(0))
}

// awaitSolved returns the first status in which every problem has a score.
func (s *sandbox) awaitSolved(args ...string) (status farmReport) {
	s.t.Helper()
	eventually(s.t, "every problem to be solved", func() bool {
		status = s.status(args...)
		return len(status.Problems) > 0 && len(status.scores()) == len(status.Problems)
	})
	return status
}

// confirm checks that the answers written are those of the scores, by the judge.
func (s *sandbox) confirm(maps string, scores map[string]int64) {
	s.t.Helper()
	const out = "solutions"
	if files := s.answers(out); len(files) != len(scores) {
		s.t.Errorf("%s has %d files for %d scores", out, len(files), len(scores))
	}
	for name, score := range scores {
		s.run("score", filepath.Join(maps, name+".map"), filepath.Join(out, name+".route")).exits(0).prints(strconv.FormatInt(score, 10))
	}
}

// examples is the folder of the project's own maps, and how many it has.
func examples(t *testing.T) (folder string, count int) {
	t.Helper()
	folder, err := filepath.Abs("../examples/lifter")
	check(t, err)
	maps, err := fs.Glob(os.DirFS(folder), "*.map")
	check(t, err)
	return folder, len(maps)
}

// farmReport is the JSON of solve and status, spelt out so that a renamed field fails.
type farmReport struct {
	Farm     string `json:"farm"`
	Problems []struct {
		Name     string           `json:"name"`
		Game     string           `json:"game"`
		Score    *int64           `json:"score"`
		Steps    int64            `json:"steps"`
		Revision string           `json:"revision"`
		Resting  bool             `json:"resting"`
		Members  int              `json:"members"`
		Copies   map[string]int64 `json:"copies"`
	} `json:"problems"`
	Totals   map[string]int64 `json:"totals"`
	Steps    int64            `json:"steps"`
	RunSteps int64            `json:"run_steps"`
	Seconds  float64          `json:"seconds"`
	Workers  int              `json:"workers"`
}

// scores leaves out the unsolved problems.
func (r farmReport) scores() map[string]int64 {
	scores := map[string]int64{}
	for _, problem := range r.Problems {
		if problem.Score != nil {
			scores[problem.Name] = *problem.Score
		}
	}
	return scores
}

type pullReport struct {
	Answers []struct {
		Name  string `json:"name"`
		Score int64  `json:"score"`
	} `json:"answers"`
	Unsolved []string `json:"unsolved"`
}

func (r pullReport) scores() map[string]int64 {
	scores := map[string]int64{}
	for _, answer := range r.Answers {
		scores[answer.Name] = answer.Score
	}
	return scores
}

func checkNoneFell(t *testing.T, before, after map[string]int64) {
	t.Helper()
	for name, earlier := range before {
		if later, solved := after[name]; !solved || later < earlier {
			t.Errorf("%s had %d, and now has %d (solved: %t)", name, earlier, later, solved)
		}
	}
}
