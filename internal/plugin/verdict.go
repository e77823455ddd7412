package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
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

// parseVerdict reads the last line that a judge printed: a score and perhaps an
// outcome, or "invalid" and the reason.
func parseVerdict(output []byte, decimals int) (games.Verdict, error) {
	const cure = `its last line must be a score, or "invalid: REASON"`
	text := strings.TrimSpace(string(games.PlainText(output)))
	words := strings.Fields(printable(text[strings.LastIndexByte(text, '\n')+1:]))
	if len(words) == 0 {
		return games.Verdict{}, errors.New("it printed nothing; " + cure)
	}
	rest := strings.Join(words[1:], " ")
	if first, attached, _ := strings.Cut(words[0], ":"); strings.EqualFold(first, "invalid") {
		return games.Verdict{}, games.Invalid("%.*s", maxReasonLength, cmp.Or(strings.TrimSpace(attached+" "+rest), "the judge gave no reason"))
	}
	// "1 234" or "3 moves 120 points" must not pass for a score of 1 or 3.
	if !decimalNumber().MatchString(words[0]) || strings.ContainsFunc(rest, unicode.IsDigit) {
		return games.Verdict{}, fmt.Errorf("it printed %.80q; %s", strings.Join(words, " "), cure)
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
