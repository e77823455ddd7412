package orbit

import (
	"fmt"
	"strings"
	"unicode"
)

func (rec *recording) Outcome() string {
	h := rec.header
	last := len(rec.states) - 1
	end := newBattle(rec.space, last, last, rec.states[last])
	winner := "nobody"
	switch {
	case last != int(*h.LastTick):
		// The header describes a different last tick, so its winner cannot be used.
		return fmt.Sprintf("the recording stops at tick %d, but its last_tick is %d", last, *h.LastTick)
	case h.Winner != nil:
		winner = "the " + *h.Winner
	case len(h.Forfeits) > 0:
	case !h.Finished || h.Kind != kindDuel:
		return fmt.Sprintf("the recording stops at tick %d", last)
	default:
		winner = "the " + end.winner().String()
	}
	parts := []string{fmt.Sprintf("%s won at tick %d", winner, last)}
	if left := end.living[defender]; left > 1 && len(h.Forfeits) == 0 {
		parts[0] += fmt.Sprintf(", with %d defenders left", left)
	}
	for _, name := range roleNames {
		if reason, ok := h.Forfeits[name]; ok {
			parts = append(parts, fmt.Sprintf("the %s forfeited: %s", name, printable(reason)))
		}
	}
	return strings.Join(parts, "; ")
}

// printable replaces control characters with spaces, so that text from a file stays on
// one line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
