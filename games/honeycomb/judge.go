package honeycomb

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// Judge refuses what the contest scored as 0 for an error.
func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	h := p.newHive()
	for i, char := range answer {
		if i%4096 == 0 && ctx.Err() != nil {
			return games.Verdict{}, ctx.Err()
		}
		if err := h.play(char); err != nil {
			return games.Verdict{}, h.invalid(i, answer[i:], err)
		}
	}
	return games.Verdict{Score: h.moveScore + powerScore(lowerCased(string(answer)), p.phrases), Outcome: h.outcome()}, nil
}

// invalid reports the fault of the character that rest begins with, after so many others.
func (h *hive) invalid(before int, rest []byte, fault error) error {
	char, _ := utf8.DecodeRune(rest)
	return games.Invalid("character %d, %q, %v (%d of %s had locked)", before+1, char, fault, h.locked, plural.Of(h.length, "unit"))
}

func (h *hive) outcome() string {
	switch {
	case h.locked == h.length:
		return "finished"
	case h.over:
		return fmt.Sprintf("blocked at unit %d", h.locked+1)
	}
	return fmt.Sprintf("stopped at unit %d", h.locked+1)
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
