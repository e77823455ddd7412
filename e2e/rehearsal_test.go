//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// A rehearsal is a team with a farm and a mock contest.
type rehearsal struct {
	*sandbox
	contest *mockContest
	// want has the answers that the contest should end up with.
	want map[string]int
}

// submitReport is the part of status that concerns submit.
type submitReport struct {
	Problems []submittedProblem `json:"problems"`
}

type submittedProblem struct {
	Name      string `json:"name"`
	Score     int    `json:"score"`
	Known     int    `json:"known"`
	Submitted struct {
		State  string `json:"state"`
		Reason string `json:"reason"`
		Latest struct {
			State string `json:"state"`
		} `json:"latest"`
		Mismatch *struct {
			Score    int `json:"score"`
			Official int `json:"official"`
		} `json:"mismatch"`
	} `json:"submitted"`
}

// oddName would not survive a shell.
const oddName = "c; $(x) {answer}"

func newRehearsal(t *testing.T) *rehearsal {
	s := newSandbox(t)
	contest := newMockContest(t)
	s = s.with("PATH="+os.Getenv("PATH"), contestVariable+"="+contest.url, "EVOFARM_CONFIG=farm.yaml")
	script, err := os.Executable()
	check(t, err)
	s.write("farm.yaml", fmt.Sprintf(`
allow_commands: true
known: known.csv
submit:
  command: [%[1]q, %[2]s, submit, {name}, {answer}]
  poll: [%[1]q, %[2]s, poll, {ticket}]
  leaderboard: [%[1]q, %[2]s, leaderboard]
  interval: %v
  problem_interval: %v
  poll_interval: 50ms
  leaderboard_interval: 2s
  timeout: 3s
`, script, contestKey, contestInterval, contestProblemInterval))
	s.write("known.csv", "a,1\n")
	s.write("pick/game.yaml", "{name: pick, direction: maximise, problems: '*.pick', answer_ending: .number, judge: 'sh judge.sh {answer}'}")
	return &rehearsal{s, contest, map[string]int{}}
}

// pushRules gives the farm a judge that multiplies by a factor, and takes answers up to a limit.
func (r *rehearsal) pushRules(factor, limit int) {
	r.write("pick/judge.sh", fmt.Sprintf(`read n <"$1"; if [ $n -le %d ]; then echo $((n * %d)); else echo invalid: too large; fi`, limit, factor))
	r.run("game", "push", "pick").exits(0)
}

func (r *rehearsal) improve(name string, answer int) {
	r.t.Helper()
	r.pipe(strconv.Itoa(answer), "import", "-", "--as", name).exits(0)
	r.want[name] = answer
}

func (r *rehearsal) problems() []submittedProblem {
	return decode[submitReport](r.run("status", "--json").exits(0)).Problems
}

// settle waits until the contest has what it should, and the farm knows that.
func (r *rehearsal) settle(after string) (problems []submittedProblem) {
	r.t.Helper()
	eventually(r.t, "the contest to have every best after "+after, func() bool { return r.contest.has(r.want) })
	eventually(r.t, "the farm to know that after "+after, func() bool {
		problems = r.problems()
		return !slices.ContainsFunc(problems, func(p submittedProblem) bool {
			return p.Submitted.State == "unsent" || p.Submitted.Latest.State != "accepted"
		})
	})
	return problems
}

func TestAWeekendOfSubmitting(t *testing.T) {
	r := newRehearsal(t)
	contest := r.contest
	farm := r.coordinator()
	r.pushRules(1, 1000)
	for i, name := range []string{"a", "b", oddName} {
		r.write(name+".pick", name)
		r.run("add", name+".pick").exits(0)
		r.improve(name, 10+i)
	}
	mine := r.start("submit", "--watch")
	teammate := r.start("submit", "--watch")
	r.settle("the start")

	contest.change(func() { contest.busy = 3 })
	r.improve("a", 20)
	r.improve("b", 21)
	r.settle("some 429s")

	contest.change(func() { contest.late = true })
	r.improve("a", 30)
	r.improve("b", unluckyAnswer)
	r.want["b"] = 21
	eventually(t, "a late refusal", func() bool { return r.problems()[1].Submitted.State == "refused" })
	r.settle("late scores")
	contest.change(func() { contest.late = false })

	// The contest changes its rules before the team does.
	contest.change(func() { contest.factor = 2 })
	r.improve("a", 900)
	if got := r.settle("the contest's new rules")[0].Submitted.Mismatch; got == nil || got.Score != 900 || got.Official != 1800 {
		t.Errorf("the mismatch is %+v", got)
	}
	r.pushRules(2, 500)
	r.want["a"] = 30
	for _, p := range r.settle("the farm's new rules") {
		if p.Submitted.Mismatch != nil || p.Submitted.State != "accepted" {
			t.Errorf("under the new rules: %+v", p)
		}
	}

	contest.change(func() { contest.down = 4 })
	r.improve("b", 40)
	r.improve(oddName, 41)
	farm.stop(syscall.SIGKILL)
	farm = r.coordinator()
	r.settle("an outage of the contest and the farm")
	eventually(t, "the leaderboard to reach the farm", func() bool { return r.problems()[0].Known == 2000 })

	// The submitter dies while the contest has an answer that the farm never hears of, and which is then revoked.
	said := teammate.stop(os.Interrupt).exits(0).stderr
	contest.change(func() { contest.silent = true })
	r.improve("a", 50)
	eventually(t, "the contest to take an answer in silence", func() bool { return contest.has(r.want) })
	said += mine.stop(syscall.SIGKILL).stderr
	r.run("revoke", "a").exits(0)
	r.want["a"] = 30
	settings := r.run("config").exits(0).stdout

	farm.stop(os.Interrupt).exits(0)
	r.improve("b", 60)
	r.run("submit").exits(0).says("stopped")
	if !contest.has(r.want) {
		t.Errorf("at the end the contest lacks some of %v", r.want)
	}
	for _, p := range r.problems() {
		if p.Score != 2*r.want[p.Name] || p.Submitted.State != "accepted" {
			t.Errorf("at the end: %+v", p)
		}
	}
	for _, phrase := range []string{"429 Too Many Requests", "it gives 900, and the contest gives 1800"} {
		if !strings.Contains(said, phrase) {
			t.Errorf("no submitter said %q, but:\n%s", phrase, said)
		}
	}
	if strings.Contains(settings, "submit") {
		t.Errorf("the farm lists the settings of submit:\n%s", settings)
	}
	r.checkFarmLacksKey()
}

func TestAFarmOnRedisSendsNothingTwice(t *testing.T) {
	r := newRehearsal(t)
	r.sandbox = r.with("EVOFARM_REDIS=" + testenv.Redis(t))
	farm := r.coordinator()
	r.pushRules(1, 1000)
	r.write("a.pick", "a")
	r.run("add", "a.pick").exits(0)
	r.improve("a", 10)
	r.run("submit").exits(0)
	r.settle("the start")

	farm.stop(syscall.SIGKILL)
	r.coordinator()
	r.pushRules(1, 500)
	r.run("submit").exits(0).says("nothing new to send")
	r.improve("a", 20)
	r.run("submit").exits(0)
	r.settle("a crash and an edit of the judge")
}

func (r *rehearsal) checkFarmLacksKey() {
	check(r.t, filepath.WalkDir(r.path(".evofarm"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(string(content), contestKey) {
			r.t.Errorf("%s has the contest's key", path)
		}
		return err
	}))
}
