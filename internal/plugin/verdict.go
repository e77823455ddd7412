package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/plural"
)

const (
	maxReasonLength  = 500
	maxOutcomeLength = 40
)

var (
	errNoVerdict = errors.New(`its last line must be a score, "Score = NUMBER" or "invalid: REASON"; for another form, set score_pattern in ` + ManifestName)
	// scoreLine is what AtCoder's tools print. It fits a flawed score too, so that no earlier line counts in its place.
	scoreLine = pattern.Lazy(`(?i)^score *[=:] *(\S.*)$`)
)

// scorePattern matches a line that gives the judge's score.
func (m Manifest) scorePattern() (*regexp.Regexp, error) {
	if m.ScorePattern == "" {
		return scoreLine(), nil
	}
	compiled, err := regexp.Compile(m.ScorePattern)
	if err == nil && compiled.NumSubexp() != 1 {
		err = errors.New(`it needs exactly one group, around the score, as in 'Total: (\S+)'; write other groups as (?:...)`)
	}
	return compiled, err
}

// readVerdict reads a judge's output. A verdict on the last line of standard output
// comes first, but with a ScorePattern only if it is "invalid".
func (m Manifest) readVerdict(stdout []byte, stderr string) (games.Verdict, error) {
	verdict, fault := parseVerdict(stdout, m.Decimals)
	if errors.Is(fault, games.ErrInvalid) {
		return verdict, fault
	}
	form, err := m.scorePattern()
	if err != nil {
		return games.Verdict{}, err
	}
	out := findScore(form, string(games.PlainText(stdout)))
	errs := findScore(form, stderr)
	line, score := cmp.Or(out.line, errs.line), cmp.Or(out.score, errs.score)
	switch {
	case m.ScorePattern == "" && (line == "" || !errors.Is(fault, errNoVerdict)):
		// A tool that echoes the answer may end with a number that is not the score.
		if other, err := parseScore(score, m.Decimals); fault == nil && err == nil && other != verdict.Score {
			verdict.Warnings = []string{fmt.Sprintf("the judge's last line counts, but it also printed %.80q; if that is the score, set score_pattern in %s", line, ManifestName)}
		}
		return verdict, fault
	case line == "":
		return games.Verdict{}, fmt.Errorf("no line that it printed matches score_pattern, %.80q", m.ScorePattern)
	case errs.line != "" && errs.score != score:
		return games.Verdict{}, fmt.Errorf("it printed both %.80q and, on standard error, %.80q; make score_pattern in %s match only one", line, errs.line, ManifestName)
	}
	number, err := parseScore(score, m.Decimals)
	if err == nil && number == 0 && !m.ZeroIsValid {
		reason := cmp.Or(errs.remark, out.remark, "the judge gave no reason")
		return games.Verdict{}, games.Invalid("%.*s (%.80q means invalid, unless %s has zero_is_valid: true)", maxReasonLength, reason, line, ManifestName)
	}
	return games.Verdict{Score: number}, err
}

// A foundScore is what one of a judge's streams says.
type foundScore struct {
	// line is the last that gives a score, and remark is the last other line.
	line, score, remark string
}

func findScore(form *regexp.Regexp, output string) (found foundScore) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(printable(line))
		if line == "" {
			continue
		}
		if match := form.FindStringSubmatch(line); match != nil {
			found.line = line
			found.score = strings.TrimSpace(match[1])
		} else {
			found.remark = line
		}
	}
	return found
}

// parseVerdict reads the last line that a judge printed: a score and perhaps an
// outcome, or "invalid" and the reason.
func parseVerdict(output []byte, decimals int) (games.Verdict, error) {
	text := strings.TrimSpace(string(games.PlainText(output)))
	words := strings.Fields(printable(text[strings.LastIndexByte(text, '\n')+1:]))
	if len(words) == 0 {
		return games.Verdict{}, fmt.Errorf("it printed nothing; %w", errNoVerdict)
	}
	rest := strings.Join(words[1:], " ")
	if first, attached, _ := strings.Cut(words[0], ":"); strings.EqualFold(first, "invalid") {
		return games.Verdict{}, games.Invalid("%.*s", maxReasonLength, cmp.Or(strings.TrimSpace(attached+" "+rest), "the judge gave no reason"))
	}
	// "1 234" or "3 moves 120 points" must not pass for a score of 1 or 3.
	if !decimalNumber().MatchString(words[0]) || strings.ContainsFunc(rest, unicode.IsDigit) {
		return games.Verdict{}, fmt.Errorf("it printed %.80q; %w", strings.Join(words, " "), errNoVerdict)
	}
	score, err := parseScore(words[0], decimals)
	return games.Verdict{Score: score, Outcome: fmt.Sprintf("%.*s", maxOutcomeLength, rest)}, err
}

// printable replaces control characters, so that a command's output cannot control a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

var decimalNumber = pattern.Lazy(`^[-+]?(\d{1,100}(\.\d{0,100})?|\.\d{1,100})([eE][-+]?\d{1,3})?$`)

// parseScore undoes games.Info.FormatScore. It never rounds.
func parseScore(text string, decimals int) (int64, error) {
	number := new(big.Rat)
	if !decimalNumber().MatchString(text) {
		return 0, fmt.Errorf("%.60q is not a score; write it like 120 or -3.25", text)
	}
	number.SetString(text)
	number.Mul(number, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)))
	switch {
	case !number.IsInt():
		return 0, fmt.Errorf("the score %s has more than %s; round it, or raise decimals in %s", text, plural.Of(decimals, "decimal"), ManifestName)
	case !number.Num().IsInt64():
		return 0, fmt.Errorf("the score %s does not fit in 64 bits with %s", text, plural.Of(decimals, "decimal"))
	}
	return number.Num().Int64(), nil
}
