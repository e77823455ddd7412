package lifter

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// goldenRows reads a table of answers recorded from the contest's validator.
func goldenRows(t *testing.T, name string, want int) [][]string {
	t.Helper()
	var rows [][]string
	for line := range strings.Lines(contestFile(t, name)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	rows = rows[1:]
	if len(rows) != want {
		t.Fatalf("%s has %d rows, want %d", name, len(rows), want)
	}
	return rows
}

func TestScoresMatchTheValidator(t *testing.T) {
	for _, row := range goldenRows(t, "golden.tsv", 343) {
		name, route, want := row[0], row[1], row[2]+" "+row[3]
		p := load(t, contestFile(t, "maps/"+name+".map"))

		verdict, err := p.Judge(t.Context(), []byte(route))
		if got := strconv.FormatInt(verdict.Score, 10) + " " + verdict.Outcome; err != nil || got != want {
			t.Errorf("%s %s: the judge says %s (error %v), want %s", name, route, got, err, want)
		}
		s := after(t, defaultSimulator(p), route)
		score, _ := s.Score()
		if got := strconv.FormatInt(score, 10) + " " + s.ending(); got != want {
			t.Errorf("%s %s: the simulator says %s, want %s", name, route, got, want)
		}
	}
}

func TestBoardsMatchTheValidator(t *testing.T) {
	for _, row := range goldenRows(t, "golden-boards.tsv", 261) {
		name, route, want := row[0], row[1], row[2]
		p := load(t, contestFile(t, "maps/"+name+".map"))

		j := judged(t, p.mine, route)
		if got := validatorBoard(j.picture(), j.outcome); got != want {
			t.Errorf("%s %s: the judge ends with\n%s, want\n%s", name, route, got, want)
		}
		s := after(t, defaultSimulator(p), route)
		if got := validatorBoard(s.picture(), s.outcome); got != want {
			t.Errorf("%s %s: the simulator ends with\n%s, want\n%s", name, route, got, want)
		}
	}
}

var (
	trampolinePattern = regexp.MustCompile(`[A-I]`)
	targetPattern     = regexp.MustCompile(`[1-9]`)
	lineEndPattern    = regexp.MustCompile(` *\n`)
)

// validatorBoard redraws a picture as the validator's boards were recorded.
func validatorBoard(picture string, result outcome) string {
	if result == won {
		picture = strings.Replace(picture, "R", "O", 1)
	}
	picture = trampolinePattern.ReplaceAllString(picture, "T")
	picture = targetPattern.ReplaceAllString(picture, "t")
	return strings.TrimRight(lineEndPattern.ReplaceAllString(picture, "|"), " ")
}
