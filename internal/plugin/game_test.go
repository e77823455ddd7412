package plugin

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/problemfile"
)

func load(t *testing.T, game games.Game) games.Problem {
	t.Helper()
	problem, err := game.Load(t.Context(), games.Source{File: games.File{Name: "a $(b);.toy", Data: []byte("7")}})
	succeed(t, err)
	return problem
}

func TestScoresAreExact(t *testing.T) {
	for _, score := range []int64{0, -1, 1<<53 + 1, math.MaxInt64, math.MinInt64} {
		for _, decimals := range []int{0, 2, maxDecimals} {
			text := games.Info{Decimals: decimals}.FormatScore(score)
			if got, err := parseScore(text, decimals); got != score || err != nil {
				t.Errorf("%s is read as %d, %v", text, got, err)
			}
		}
	}
}

func TestLastLineIsTheVerdict(t *testing.T) {
	for output, want := range map[string]string{
		"12":                                "{1200  []}",
		"\uFEFFthinking\r\n-.5 won\r\n\r\n": "{-50 won []}",
		"010.500 out of\x1btime":            "{1050 out of time []}",
		"1e-02":                             "{1  []}",
		"7\ninvalid: move 3":                "invalid answer: move 3",
		"INVALID":                           "invalid answer: the judge gave no reason",
		"":                                  "it printed nothing",
		"Total = 12":                        `it printed "Total = 12"; its last line must be`,
		"1 234":                             `it printed "1 234"`,
		"1,5":                               `it printed "1,5"`,
		"nan":                               `it printed "nan"`,
		"invalidated":                       `it printed "invalidated"`,
		"0.125":                             "the score 0.125 has more than 2 decimals; round it",
		"92233720368547758.08":              "the score 92233720368547758.08 does not fit",
	} {
		verdict, err := parseVerdict([]byte(output), 2)
		got := fmt.Sprint(verdict)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || errors.Is(err, games.ErrInvalid) != strings.HasPrefix(want, "invalid") {
			t.Errorf("%q gives %s, want %s", output, got, want)
		}
	}
}

func TestInvalidIsToldFromAFailedJudge(t *testing.T) {
	// The answer is the judge's script.
	problem := load(t, tree{
		ManifestName: header + "judge: {command: 'sh {answer} {problem}', memory: 64MB}\nassets: words\nsolvers: [{name: a, command: sh own}]",
		"words":      "5", "own": "",
	}.game(t))
	for _, c := range []struct{ script, want string }{
		{`cat "$1" words; echo 0 > words`, "75"},
		{`cat words`, "5"},
		{`test -e own; echo $?`, "1"},
		{`echo "invalid: $(basename "$1")"`, "invalid answer: a $(b);.toy"},
		{`echo invalid: no; exit 1`, "invalid answer: no"},
		{`echo invalid: no; kill -SEGV $$`, "the judge command failed: crashed: killed by SIGSEGV"},
		{`echo 5; echo a >&2; echo " $1" >&2; exit 3`, "the judge command failed: crashed: exit code 3; its standard error ends: a | problem/a $(b);.toy"},
		{`yes invalid`, "the judge command failed: wrote too much: over 4194304 bytes"},
	} {
		verdict, err := problem.Judge(t.Context(), []byte(c.script))
		if errors.Is(err, games.ErrInvalid) != strings.HasPrefix(c.want, "invalid") {
			t.Errorf("%s: %v is of the wrong kind", c.script, err)
		}
		if err == nil {
			prints(t, verdict.Score, c.want)
		} else {
			prints(t, err, c.want)
		}
	}
}

func TestAContestsOwnJudgeNeedsNoWrapper(t *testing.T) {
	const total = `score_pattern: 'Total: (\S+) points'`
	for keys, scripts := range map[string]map[string]string{
		"": {
			`echo Score = 123`:                      "123 []",
			`printf 'score: -4\r\ntime: 3\r\n' >&2`: "-4 []",
			`echo Score = 1; echo Score = 2`:        "2 []",
			`echo Score = 5; echo Score = 5 >&2`:    "5 []",
			`echo 0`:                                "0 []",
			`echo 7; echo Score = 5 >&2`:            `7 [the judge's last line counts, but it also printed "Score = 5"`,
			`echo too long; echo Score = 0`:         `invalid answer: too long ("Score = 0" means invalid, unless`,
			`echo Score = 0 >&2; exit 1`:            "invalid answer: the judge gave no reason",
			`echo Score = 5; echo invalid: no`:      "invalid answer: no",
			`echo Score = 5; exit 1`:                "the judge command failed: crashed",
			`echo Score = 0; kill -SEGV $$`:         "the judge command failed: crashed",
			`echo Score = 1,234`:                    `the judge command failed: "1,234" is not a score`,
			`echo Score = 1 234`:                    `the judge command failed: "1 234" is not a score`,
			`echo Score = 5; echo Score = NaN`:      `the judge command failed: "NaN" is not a score`,
			`echo Score = 9; echo Score = 5 >&2`:    "the judge command failed: it printed both",
		},
		"zero_is_valid: true": {`echo Score = 0`: "0 []"},
		// The last 2,000 bytes begin at "Score = 5", and at "45 points".
		"decimals: 0": {
			`printf 'Old Score = 5%1991s' '' >&2`:             "the judge command failed: it printed nothing",
			`printf 'Old Score = 5%1000s\n%0990d' '' 0 >&2`:   "the judge command failed: it printed nothing",
			`printf 'Old Score = 5%1980s\nScore = 77' '' >&2`: "77 []",
			`printf '%03000d\nScore = 8\n%01500d\n' 0 0 >&2`:  "8 []",
		},
		`score_pattern: '(\d+) points'`: {
			`printf '12345 points %01990d' 0 >&2`: "the judge command failed: no line that it printed matches",
			`printf '12345 points %01987d' 0 >&2`: "12345 []",
		},
		total: {
			`echo 7; echo Total: 12 points, 3 moves >&2`: "12 []",
			`echo Total: 0 points`:                       "invalid answer",
			`echo invalid: no`:                           "invalid answer: no",
			`echo 7`:                                     "the judge command failed: no line that it printed matches score_pattern",
		},
	} {
		problem := load(t, tree{ManifestName: header + "judge: sh\n" + keys}.game(t))
		for script, want := range scripts {
			verdict, err := problem.Judge(t.Context(), []byte(script))
			got := fmt.Sprint(verdict.Score, verdict.Warnings)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, want) || errors.Is(err, games.ErrInvalid) != strings.HasPrefix(want, "invalid") {
				t.Errorf("%s gives %s, want %s", script, got, want)
			}
		}
	}
	for pattern, want := range map[string]string{`Total`: "exactly one group", `(`: "missing closing"} {
		_, _, err := Read(tree{ManifestName: header + "judge: sh\nscore_pattern: " + pattern}.write(t))
		fails(t, err, "line 6: score_pattern: .*"+want)
	}
}

func TestOnlyAPatternThatSpellsOutTheAnswersEndingFitsIt(t *testing.T) {
	for pattern, want := range map[string]bool{"*.TXT": true, "in*.txt": true, "*": false, "in*": false} {
		if got := (Manifest{Problems: []string{pattern}, AnswerEnding: ".txt"}).Recognises("in1.txt"); got != want {
			t.Errorf("%s fits: %v", pattern, got)
		}
	}
}

func TestJudgeThatSpinsIsStopped(t *testing.T) {
	problem := load(t, tree{ManifestName: header + "judge: {command: sh, time: 30ms}"}.game(t))
	_, err := problem.Judge(t.Context(), []byte("echo invalid; sleep 600"))
	fails(t, err, "^the judge command failed: timed out after 30ms")
}

// In this game a file has "ID,NUMBER" lines, and so has a submission. A part scores the sum of its two numbers.
func sums(log string) tree {
	return tree{
		ManifestName: header + "judge: sh judge.sh {problem}\nsplit: sh split.sh {kind} {parts}\njoin: sh join.sh {parts} {answer}\n",
		"judge.sh":   `read a < "$1"; read b; case "$b" in ''|*[!0-9]*) echo invalid;; *) echo $((a + b));; esac`,
		"split.sh": `echo $1 >> '` + log + `'
			while IFS=, read id number; do
				[ "$number" ] || { echo "invalid: $id has no number"; exit; }
				echo $number > "$2/$id"
			done`,
		"join.sh": `cd "$1"; for id in *; do read number < $id; echo $id,$number; done > "$2"`,
	}
}

func TestHundredsOfPartsCostOneProcess(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	game := sums(log).game(t)
	file := games.File{Name: "all.toy"}
	scores := map[string]int64{}
	for i := range 300 {
		file.Data = fmt.Appendf(file.Data, "p%d,%d\n", i, 10*i)
		scores[fmt.Sprint("p", i)] = 2
	}
	sheet, err := problemfile.Load(t.Context(), game, file, nil)
	succeed(t, err)
	prints(t, []string{sheet.Parts[9].Name, sheet.Parts[10].Name, sheet.Parts[299].Name}, "[p9 p10 p299]")
	prints(t, *sheet.Combine(scores), "600")
	piece, err := ProblemFile(game, games.Source{File: file, Part: "p12"})
	succeed(t, err)
	prints(t, string(piece.Data), "120\n")
	runs, _ := os.ReadFile(log)
	prints(t, string(runs), "problems\n")
}

func TestWholeSubmissionsAreJoinedAndJudged(t *testing.T) {
	file := games.File{Name: "two.toy", Data: []byte("a,10\nb,20\n")}
	game := sums(os.DevNull).game(t)
	sheet, err := problemfile.Load(t.Context(), game, file, nil)
	succeed(t, err)
	answers := map[string][]byte{"a": []byte("1"), "b": []byte("2\n")}
	succeed(t, conform.CheckJoin(t.Context(), game, file, answers))
	submission, err := sheet.Join(answers)
	succeed(t, err)
	prints(t, string(submission), "a,1\nb,2\n")

	report, err := sheet.Judge(t.Context(), append(submission, "other,3\n"...))
	succeed(t, err)
	prints(t, []int64{*report.Score, int64(len(report.Answers))}, "[33 2]")

	report, err = sheet.Judge(t.Context(), []byte("a,x\nb,2\n"))
	fails(t, err, "^part a: invalid answer")
	if report.Score != nil || report.Verdicts["b"].Score != 22 {
		t.Errorf("with one invalid part, the report is %+v", report)
	}
	_, err = sheet.Judge(t.Context(), []byte("a\n"))
	fails(t, err, "^invalid answer: a has no number$")

	for data, want := range map[string]string{"a\n": "^bad.toy: a has no number$", "": "wrote no file", "-rf,1\n": `"-rf" cannot name a part`} {
		_, err := problemfile.Load(t.Context(), game, games.File{Name: "bad.toy", Data: []byte(data)}, nil)
		fails(t, err, want)
	}
}

func TestSplitMayGiveAFolderOfAnswersToOnePart(t *testing.T) {
	files := sums(os.DevNull)
	files["split.sh"] = `while IFS=, read id number; do
			[ "$id" = crash ] && exit 3
			if [ $1 = problems ]; then echo $number > "$2/$id"; else n=$((n + 1)); mkdir -p "$2/$id"; echo $number > "$2/$id/$n"; fi
		done`
	sheet, err := problemfile.Load(t.Context(), files.game(t), games.File{Name: "one.toy", Data: []byte("a,10\n")}, nil)
	succeed(t, err)
	judge := func(part problemfile.Part, answer []byte) (games.Verdict, error) {
		return part.Judge(t.Context(), answer)
	}
	report, err := sheet.JudgeAll([]byte("a,9\na,1\na,x\na,4\na,4\na,4\na,4\na,4\na,4\na,2\n"), judge)
	succeed(t, err)
	prints(t, []int64{*report.Score, *report.Submitted}, "[11 12]")

	if _, err := sheet.JudgeAll([]byte("crash\n"), judge); err == nil || errors.Is(err, games.ErrInvalid) {
		t.Errorf("a split command that fails is taken for a verdict: %v", err)
	}
}

func TestCombiningNeverOverflows(t *testing.T) {
	file := games.File{Name: "two.toy", Data: []byte("a,0\nb,0\n")}
	extremes := map[string]int64{"a": math.MaxInt64, "b": math.MaxInt64 - 1}
	combine := func(keys string, scores map[string]int64) string {
		score, ok := sums(os.DevNull).edit("judge:", keys+"judge:").game(t).(games.Multipart).Combine(file, scores)
		if !ok {
			return "none"
		}
		return fmt.Sprint(score)
	}
	prints(t, combine("", extremes), "none")
	prints(t, combine("combine: mean\n", extremes), "9223372036854775806")
	prints(t, combine("", map[string]int64{"a": 1}), "none")
	prints(t, combine("unsolved: 100\n", map[string]int64{"a": 1}), "101")
}
