package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func needShell(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "sh")
	}
	t.Setenv("TMPDIR", t.TempDir()) // A solver that fails leaves its folder.
}

func TestCheckMeasuresTheProgramsOwnGames(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "world.atlas": atlas})
	stdout, _ := expect(t, 0, "game check . --search-time 2ms")
	contains(t, stdout, "pair.cities ok contract", "steps per CPU-second", "ok judge", "world.atlas, part west")

	stdout, _ = expect(t, 0, "game check pair.cities --search-time 2ms --json")
	var result checkReport
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || len(result.Checks) < 3 || result.Checks[0].Game != "tour" {
		t.Errorf("%v in %s", err, stdout)
	}
	_, stderr := expect(t, 2, "game check")
	contains(t, stderr, `the folder "problems" does not exist`, "evofarm game check in")
}

func TestCheckNamesWhatIsWrongWithCommands(t *testing.T) {
	needShell(t)
	const manifest = `{name: words, direction: max, problems: "*.in", answer_ending: .out, judge: sh judge.sh, solvers: [
		{name: sound, command: echo 12},
		{name: wrong, command: echo twelve},
		{name: crash, command: [sh, -c, "echo out of luck >&2; exit 3"]},
		{name: mute, command: "true"},
		{name: foreign, command: run, platform: netbsd/386}]}`
	inFolder(t, map[string]string{
		"game.yaml": manifest, "a.in": "",
		"judge.sh": `read n; case "$n" in -*) echo negative >&2; exit 1;; 12) echo 12;; *) echo invalid: not twelve;; esac`,
	})
	stdout, stderr := expect(t, 1, "game check a.in")
	contains(t, stdout, "ok sound score 12", "failed wrong invalid answer: not twelve", "failed crash exit code 3 out of luck to repeat it: cd ",
		"failed mute", "skipped foreign it is for netbsd/386", `failed judge judging "-1 -1\n"`, "its standard error ends: negative")
	contains(t, stderr, "4 of 7 checks failed")
	if kept, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); len(kept) != 3 {
		t.Errorf("left %q, want the folders of the three failed solvers", kept)
	}
}

func TestCheckFindsAJoinThatSplitDoesNotUndo(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{
		"game.yaml": `{name: words, direction: max, problems: "*.in", answer_ending: .out, judge: wc -c,
			split: [sh, -c, 'head -n 1 > $0/only', "{parts}"], join: [sh, -c, 'cat $0/*', "{parts}"], solvers: [{name: two, command: seq 2}]}`,
		"a.in": "",
	})
	stdout, _ := expect(t, 1, "game check . a.in")
	contains(t, stdout, `failed join part "only": joining and splitting turn "1\n2\n", with score 4, into "1\n", with score 2`)
}

func TestCheckRunsSolversOnABuiltInGame(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{"game.yaml": "name: tour\nsolvers:\n  - name: same\n    command: echo 1 0\n", "pair.cities": pair})
	stdout, _ := expect(t, 0, "game check pair.cities --search-time 2ms")
	contains(t, stdout, "ok same score 14")
}

func TestCheckHasCuresForANewcomersMistakes(t *testing.T) {
	needShell(t)
	const rules = `name: words, direction: max, problems: "*.in", answer_ending: .out`
	inFolder(t, map[string]string{"game.yaml": "{" + rules + ", judge: wc -c}", "a.txt": ""})
	t.Setenv("LC_ALL", "C")
	_, stderr := expect(t, 2, "game check . .")
	contains(t, stderr, "game.yaml says that problems are named *.in")

	inFolder(t, map[string]string{"game.yaml": "{" + rules + ", judge: sh judge.sh}", "judge.sh": "cat table", "table": "1", "a.in": ""})
	stdout, _ := expect(t, 1, "game check a.in")
	contains(t, stdout, "sees only the assets and its own files")
}

func TestCheckBlamesTheJudgeForAScoreThatItCannotRead(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{
		"game.yaml": `{name: words, direction: max, problems: "*.in", answer_ending: .out, judge: sh judge.sh, solvers: [{name: sound, command: echo 12}]}`,
		"judge.sh":  `grep -qx 12 && echo 1.5 || echo invalid: no`,
		"a.in":      "a",
	})
	stdout, _ := expect(t, 1, "game check a.in")
	contains(t, stdout, "skipped sound the judge failed on its answer", "failed judge on the answer of sound", "more than 0 decimals")
}
