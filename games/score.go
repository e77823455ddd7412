package games

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Direction says which scores are better.
type Direction int8

// The directions.
const (
	Maximise Direction = iota
	Minimise
)

// Better reports whether score a beats score b.
func (d Direction) Better(a, b int64) bool {
	if d == Minimise {
		return a < b
	}
	return a > b
}

// FormatScore writes a score with the game's decimal point.
func (i Info) FormatScore(score int64) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(score, 10), "-")
	if i.Decimals > 0 {
		digits = strings.Repeat("0", max(0, i.Decimals+1-len(digits))) + digits
		point := len(digits) - i.Decimals
		digits = digits[:point] + "." + digits[point:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// WithinDrift reports whether a Candidate's score differs from the judge's by no more than rounding
// may explain, which is 0.1% of the judge's. The farm always keeps the judge's score.
func WithinDrift(claimed, judged int64) bool {
	const maxDrift = 1e-3
	return math.Abs(float64(claimed)-float64(judged)) <= maxDrift*math.Abs(float64(judged))
}

// A Verdict is the judge's result for a valid answer.
type Verdict struct {
	Score int64
	// Outcome says in a word or two how the game ended, such as "won".
	// It may be empty.
	Outcome string
	// Warnings name the parts of the answer that the rules say to ignore.
	Warnings []string
}

// ErrInvalid marks an answer that breaks the rules. Test for it with errors.Is.
var ErrInvalid = errors.New("invalid answer")

// Invalid returns an ErrInvalid that says which rule was broken, and where.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
