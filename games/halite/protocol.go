package halite

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/evofarm/evofarm/internal/text/plural"
)

// maxNameLength is how much of a bot's name the official engine keeps.
const maxNameLength = 30

func appendNumber(text []byte, n int) []byte {
	return append(strconv.AppendInt(text, int64(n), 10), ' ')
}

// appendGreeting adds the four lines that start a player's game.
func appendGreeting(text []byte, w *world, player tag) []byte {
	text = fmt.Appendf(text, "%d\n%d %d \n", player, w.width, w.height)
	for _, production := range w.production {
		text = appendNumber(text, int(production))
	}
	return appendMap(append(text, '\n'), w)
}

// appendMap adds a line with runs of owners, and then strengths.
func appendMap(text []byte, w *world) []byte {
	run := 0
	for c, s := range w.sites {
		run++
		if c+1 == len(w.sites) || w.sites[c+1].owner != s.owner {
			text = appendNumber(appendNumber(text, run), int(s.owner))
			run = 0
		}
	}
	for _, s := range w.sites {
		text = appendNumber(text, int(s.strength))
	}
	return append(text, '\n')
}

// appendOrders appends a player's line of orders. It leaves out still pieces, because
// the official engine reads slowly.
func appendOrders(text []byte, w *world, player tag, orders []order) []byte {
	for c, o := range orders {
		if o != still && w.sites[c].owner == player {
			x, y := w.xy(cell(c))
			text = appendNumber(appendNumber(appendNumber(text, x), y), int(o))
		}
	}
	return append(text, '\n')
}

// readOrders sets the orders that line gives to the player's own pieces. On an error,
// which ejects the player, no order is set.
func readOrders(line []byte, w *world, player tag, orders []order) error {
	line = bytes.TrimSuffix(line, []byte("\r"))
	if i := bytes.IndexFunc(line, func(r rune) bool { return r != ' ' && (r < '0' || r > '9') }); i >= 0 {
		return fmt.Errorf("sent %.30q at column %d, where only digits and spaces are allowed", line[i:], i+1)
	}
	for words := (numberReader{rest: line}); ; {
		x := words.next(0, w.width-1)
		y := words.next(0, w.height-1)
		code := words.next(0, math.MaxInt32)
		if words.err != nil {
			return nil //nolint:nilerr // The rules stop silently at a triple that is incomplete or off the map.
		}
		if c := w.at(x, y); w.sites[c].owner == player {
			orders[c] = order(code)
		}
	}
}

// readMap replaces the world's sites.
func readMap(line []byte, w *world) error {
	words := numberReader{rest: line}
	for c := 0; c < len(w.sites) && words.err == nil; {
		run := words.next(1, len(w.sites)-c)
		owner := words.next(0, maxPlayers)
		for range run {
			w.sites[c].owner = tag(owner)
			c++
		}
		w.players = max(w.players, owner)
	}
	for c := range w.sites {
		w.sites[c].strength = uint8(words.next(0, maxStrength))
	}
	return words.end()
}

// A numberReader reads a line of whole numbers. It stops at the first error.
type numberReader struct {
	rest []byte
	read int
	err  error
}

var errShortLine = errors.New("the line has too few numbers")

func (n *numberReader) next(lowest, highest int) int {
	if n.err != nil {
		return lowest
	}
	var word []byte
	word, n.rest, _ = bytes.Cut(bytes.TrimLeft(n.rest, " "), []byte(" "))
	n.read++
	value, err := strconv.Atoi(string(word))
	switch {
	case len(word) == 0:
		n.err = errShortLine
	case err != nil || value < lowest || value > highest:
		n.err = fmt.Errorf("number %d must be from %d to %d, not %.20q", n.read, lowest, highest, word)
	default:
		return value
	}
	return lowest
}

// end returns the first error, or an error if text remains on the line.
func (n *numberReader) end() error {
	if n.err == nil && len(bytes.TrimSpace(n.rest)) > 0 {
		return fmt.Errorf("the line goes on after its %s", plural.Of(n.read, "number"))
	}
	return n.err
}
