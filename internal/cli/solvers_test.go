package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// In the game digits, an answer is its own score.
const digits = `name: digits
direction: max
problems: "*.in"
answer_ending: .out
judge: [sh, -c, 'read n; echo $n']
solvers:
`

func writePackage(t *testing.T, folder, solvers string) {
	t.Helper()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "game.yaml"), []byte(digits+solvers), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRunStartsFromTheGivenAnswerAndIsInTheLog(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{"a.in": "", "edit.out": "40\n"})
	writePackage(t, "g", `- {name: adder, command: [sh, -c, 'echo "adding $1" >&2; echo $(($(cat $0)+$1))', "{parent}", "{step}"], parameters: {step: {default: 1, min: 0, max: 9}}}
- {name: plain, command: echo 1}`)
	expect(t, 0, "game push g")
	expect(t, 0, "add a.in --allow-commands")
	stdout, _ := expect(t, 0, "run adder a --from edit.out --parameter step=2 --allow-commands")
	contains(t, stdout, "parameters step=2", "score 42", "| adding 2", "This is a new best.")
	stdout, _ = expect(t, 0, "run adder a --from best --allow-commands")
	contains(t, stdout, "score 43")

	stdout, _ = expect(t, 0, "runs a")
	contains(t, stdout, "RUN PROBLEM SOLVER BUILD PURPOSE PARENT SEED TIME SCORE OUTCOME PARAMETERS 1 a adder", "42 done step=2", "43 done step=1")
	stdout, _ = expect(t, 0, "runs --id 1")
	contains(t, stdout, "| adding 2")
	stdout, _ = expect(t, 0, "builds --allow-commands")
	contains(t, stdout, "a *43", "2 1 100.000% 1 1 current; started from others' answers")
	stdout, _ = expect(t, 0, "status --allow-commands")
	contains(t, stdout, "The parameters of adder, after 0 trials", "step 1 1")

	for line, want := range map[string]string{
		"run adder a": "needs --allow-commands",
		"run plain a --from best --allow-commands":         "plain cannot start from an answer",
		"run addr a --allow-commands":                      "there are: adder",
		"run adder a --parameter step=10 --allow-commands": `"10" is not a whole number from 0 to 9`,
		"run adder a --parameter stp=1 --allow-commands":   "it has: step",
		"run adder a --from abcdef12 --allow-commands":     "does not keep exactly one answer",
		"run adder a --from absent.out --allow-commands":   "absent.out",
		"run adder a --stage 0.5 --allow-commands":         "only for a solver with {from} and {to}",
	} {
		_, stderr := expect(t, 2, line)
		contains(t, stderr, want)
	}
}

func TestTwoBuildsAreComparedOnEqualSeedsWithNoStart(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{"a.in": "", "b.in": ""})
	// A build that got the other's answer would score more.
	for folder, bonus := range map[string]string{"old": "1000", "new": "1100"} {
		writePackage(t, folder, `- {name: mine, command: [sh, -c, 'echo $(($0 % 100 + $(wc -c < $1) * 9999 + `+bonus+`))', "{seed}", "{start}"]}`)
	}
	stdout, _ := expect(t, 0, "builds compare new old a.in b.in --runs 4")
	contains(t, stdout, "A won 8, tied 0 and lost 0", "Verdict: new is better than old")
	expectOnlyFiles(t, "a.in b.in new old")

	stdout, _ = expect(t, 0, "game push old --json")
	var pushed pushReport
	if err := json.Unmarshal([]byte(stdout), &pushed); err != nil {
		t.Fatal(err)
	}
	expect(t, 0, "game push new")
	expect(t, 0, "add a.in b.in --allow-commands")
	stdout, _ = expect(t, 0, "builds compare "+pushed.Game.Builds[0].Build[:6]+" mine b --runs 8 --allow-commands --json")
	var result comparisonReport
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.Verdict != "B is better" || len(result.Problems) != 1 {
		t.Fatalf("%v in %s", err, stdout)
	}
	for i, score := range result.Problems[0].A.Scores {
		if old, _ := score.Int64(); result.Problems[0].B.Scores[i].String() != strconv.FormatInt(old+100, 10) {
			t.Errorf("the pair %d is %s and %s", i, score, result.Problems[0].B.Scores[i])
		}
	}
}

func TestTuneWritesAConfigThatPinsTheBestSetting(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{"a.in": ""})
	writePackage(t, "g", `- name: mine
  command: [sh, -c, 'test $0 -ge 5 && echo $((10000 - ($0 - 60) * ($0 - 60) + $1))', "{x}", "{y}"]
  parameters: {x: {default: 10, min: 0, max: 100}, y: {default: 0, min: 0, max: 9}}`)
	stdout, _ := expect(t, 0, "tune a.in --game g --trials 90 --seed 1 --set games.digits.solvers.mine.y=3")
	contains(t, stdout, "y 0 3 (pinned)", "Wrote tuned.yaml after 90 trials", "Verdict: tuned.yaml is better than the default setting")
	stdout, _ = expect(t, 0, "solve a.in --game g --config tuned.yaml --time 1m --json")
	var solved solveReport
	if err := json.Unmarshal([]byte(stdout), &solved); err != nil {
		t.Fatal(err)
	}
	if score, _ := solved.Problems[0].Score.Int64(); score < 9950 {
		t.Errorf("the tuned setting scores %d", score)
	}
	_, stderr := expect(t, 2, "tune a.in --game g --config tuned.yaml --out again.yaml")
	contains(t, stderr, "the config sets every parameter of mine")
}

func TestAJudgeThatFailsIsNotBlamedOnTheSolver(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{"a.in": ""})
	writePackage(t, "g", "- {name: plain, command: echo Total 7}")
	_, stderr := expect(t, exitFailure, "solve a.in --game ./g --time 1h")
	contains(t, stderr, "judge failed", "the answer is kept", "score_pattern")
}
