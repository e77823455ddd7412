package honeycomb

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// Judge rejects an answer that has an error. The contest gave such an answer 0 points.
func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	r := p.newReferee()
	for i, char := range answer {
		if i%4096 == 0 && ctx.Err() != nil {
			return games.Verdict{}, ctx.Err()
		}
		if err := r.play(char); err != nil {
			return games.Verdict{}, r.invalid(i, answer[i:], err)
		}
	}
	return games.Verdict{Score: r.moveScore + powerScore(lowerCased(string(answer)), p.phrases), Outcome: r.outcome()}, nil
}

// invalid returns the error for the first character of rest. before counts the
// characters that precede rest.
func (r *referee) invalid(before int, rest []byte, cause error) error {
	char, _ := utf8.DecodeRune(rest)
	return games.Invalid("character %d, %q, %v (%d of %s had locked)", before+1, char, cause, r.locked, plural.Of(r.length, "unit"))
}

func (r *referee) outcome() string {
	switch {
	case r.locked == r.length:
		return "finished"
	case r.over:
		return fmt.Sprintf("blocked at unit %d", r.locked+1)
	}
	return fmt.Sprintf("stopped at unit %d", r.locked+1)
}

func powerScore(text string, phrases []string) (score int64) {
	for _, phrase := range phrases {
		times := 0
		for rest := text; ; times++ {
			at := strings.Index(rest, phrase)
			if at < 0 {
				break
			}
			rest = rest[at+1:] // Matches may overlap.
		}
		if times > 0 {
			score += firstUseBonus + 2*int64(len(phrase))*int64(times)
		}
	}
	return score
}
