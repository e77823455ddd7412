//go:build unix

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
)

// Both boards can be cleared, and are small enough for a search to find the optimum at once.
var tinyBoards = map[string]string{"boards/bars.board": "111\n222\n", "boards/block.board": "11\n11\n"}

// lists looks for some words in standard output, however they are spaced.
func (r result) lists(words string) result {
	r.t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(r.stdout), " "), words) {
		r.t.Errorf("%s prints\n%s\nwhich lacks %s", r.args, r.stdout, words)
	}
	return r
}

func (s *sandbox) awaitScores(want map[string]int64) {
	s.t.Helper()
	eventually(s.t, "the optimal scores", func() bool { return maps.Equal(s.status().scores(), want) })
}

func (s *sandbox) expectPulled(want map[string]int64) {
	s.t.Helper()
	if got := decode[pullReport](s.run("pull", "--json").exits(0)).scores(); !maps.Equal(got, want) {
		s.t.Errorf("pulled %v, want %v", got, want)
	}
}

func TestAPushedGameChangesItsRulesAndGoesBack(t *testing.T) {
	s := newSandbox(t)
	friday := map[string]int64{"bars": 1002, "block": 1004}
	saturday := map[string]int64{"bars": 502, "block": 504}
	for _, day := range []string{"friday", "saturday"} {
		check(t, os.CopyFS(s.path(day), os.DirFS(filepath.Join(wasmtest.Templates(), "c"))))
	}
	s.write("saturday/game.h", strings.Replace(s.read("friday/game.h"), "CLEAR_BONUS = 1000", "CLEAR_BONUS = 500", 1))
	s.write("saturday/game.yaml", strings.Replace(s.read("friday/game.yaml"), ".moves", ".txt", 1))
	wasmtest.Make(t, s.path("friday"), "c")
	wasmtest.Make(t, s.path("saturday"), "c")
	for name, board := range tinyBoards {
		s.write(name, board)
	}
	s.write("farm.yaml", "target: known\nknown: known.tsv\ngames: {mygame: {replicate: {absent: 2}}}\n")
	s.write("known.tsv", "bars\t502\nblock\t504\n")

	farm := s.coordinator("boards", "--config", "farm.yaml", "--data", "coordinator", "--mirror", "mirror")
	farm.await("(no game mygame yet)")
	for _, name := range []string{"one", "two"} {
		s.start("worker", "--nats", farm.nats, "--data", name)
	}
	client := s.with("EVOFARM_FARM=" + farm.api)
	eventually(t, "both workers", func() bool { return client.status().Workers == 2 })

	client.run("game", "push", "friday").exits(0).lists("new to the farm: 1 of 1 file").says("farm.yaml:3: games.mygame.replicate.absent: unknown key")
	client.awaitScores(friday)
	client.expectPulled(friday)
	first := s.answers("solutions")

	client.run("game", "push", "saturday", "--dry-run").exits(0).lists("block 1004 504")
	client.expectPulled(friday)
	client.run("game", "push", "saturday").exits(0).lists("bars 1002 502")
	client.expectPulled(saturday)
	s.lacks("solutions/bars.moves")
	client.run("score", "boards/bars.board", "solutions/bars.txt", "--game", "saturday").exits(0).prints("502")

	// Only the workers can solve this one, and only with the new rules.
	s.write("late.board", "33\n")
	client.run("add", "late.board").exits(0)
	saturday["late"] = 500
	friday["late"] = 1000
	client.awaitScores(saturday)
	client.run("remove", "late").exits(0)

	client.run("game", "push", "friday").exits(0).lists("new to the farm: 0 of 1 file").lists("late 500 1000")
	client.expectPulled(friday)
	again := s.answers("solutions")
	eventually(t, "the mirror to follow", func() bool { return maps.Equal(s.answers("mirror"), again) })
	delete(again, "late.moves")
	if !maps.Equal(again, first) {
		t.Errorf("going back gave %q, want %q", again, first)
	}
}

// writeExtremes makes a game whose answer is its own score, with a solver that always gives one answer.
func (s *sandbox) writeExtremes(direction, answer string) {
	s.write("game.yaml", "name: ends\ndirection: "+direction+"\nproblems: '*.in'\nanswer_ending: .out\n"+
		"judge: cat {answer}\nsolvers: [{name: fixed, command: 'sh fixed.sh'}]\n")
	s.write("fixed.sh", "echo "+answer)
	s.write("problems/a.in", "a")
	s.write("problems/b.in", "b")
	s.write("problems/notes.md", "not a problem")
}

const smallest, largest = "-9223372036854775808", "9223372036854775807"

func TestSolveWithOwnCommandsAndRevoke(t *testing.T) {
	s := newSandbox(t).with("PATH=" + os.Getenv("PATH"))
	solve := func(target string) result {
		return s.run("solve", "problems", "--game", ".", "--time", "1m", "--set", "target="+target).exits(0)
	}
	s.writeExtremes("maximise", largest)
	solve(largest).lists("total ends 18446744073709551614")
	s.writeExtremes("minimise", smallest)
	solve(smallest).lists("total ends -18446744073709551616").says("the rules have changed")

	s.run("status").exits(0).lists("a ends " + smallest).lists("needs --allow-commands")
	s.write("c.in", "c")
	s.run("add", "c.in").exits(2).says("--allow-commands")
	s.run("import", "solutions/a.out", "--allow-commands").exits(0).lists("no better")
	s.run("game", "list").exits(0).lists("ends commands").lists("replaced")

	s.run("revoke", "--build", "fixed").exits(0).lists("a " + smallest + " " + largest)
	s.run("revoke", "b").exits(0).lists("no valid answer is left")
	s.run("pull", "--changed").exits(0).lists("a " + largest + " updated").lists("b - removed")
	s.lacks("solutions/b.out")

	s.run("backup", "farm.zip").exits(0)
	s.run("restore", "farm.zip", "--data", "moved", "--allow-commands").exits(0).lists("a ends " + largest)
	s.run("revoke", "--build", "fixed", "--undo", "--data", "moved", "--allow-commands").exits(0).lists("b - " + smallest)

	s.write("known.tsv", "a\t"+smallest+"\n")
	s.run("bench", "problems/a.in", "--game", ".", "--known", "known.tsv", "--set", "target=known", "--time", "1m").exits(0).lists(smallest + " " + smallest + " 1.0")
	if left, err := os.ReadDir(s.temporary); err != nil || len(left) > 0 {
		t.Errorf("these temporary files are left: %v (%v)", left, err)
	}
}

func TestAStandbyTakesOverAPushedGame(t *testing.T) {
	s := newSandbox(t).with("PATH=" + os.Getenv("PATH"))
	s.writeExtremes("minimise", smallest)
	s.write("a.out", smallest)
	redisURL := testenv.Redis(t)
	first := s.coordinator("--redis", redisURL, "--data", "first", "--allow-commands")
	client := s.with("EVOFARM_FARM=" + first.api)
	client.run("game", "push").exits(0)
	client.run("add", "problems").exits(0).says("notes.md")
	client.run("import", "a.out").exits(0)

	standby := s.start("coordinator", "problems/a.in", "--redis", redisURL, "--data", "second", "--nats-listen", "127.0.0.1:0")
	standby.await("(waiting for the store)")
	first.stop(os.Interrupt).exits(0)
	client = s.with("EVOFARM_FARM=" + standby.await(`api=(\S+)\s`))
	client.run("pull").exits(0).lists("a " + smallest)
	client.run("game", "push").exits(2).says("start the farm with --allow-commands")
	standby.stop(os.Interrupt).exits(0)
}
