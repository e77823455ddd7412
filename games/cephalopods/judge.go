package cephalopods

import (
	"context"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// A turn is a move as answers write it: 4 fills cell 4, and 4x13 captures cells 1 and 3.
type turn struct {
	cell int
	// taken has a bit for each captured cell.
	taken uint
}

func (t turn) String() string {
	text := []byte{'0' + byte(t.cell)}
	if t.taken != 0 {
		text = append(text, 'x')
	}
	for cell := range places {
		if t.taken>>cell&1 == 1 {
			text = append(text, '0'+byte(cell))
		}
	}
	return string(text)
}

// readTurns returns, after an error, the turns before the error too.
func readTurns(answer []byte) (turns []turn, err error) {
	for word := range strings.FieldsSeq(string(games.PlainText(answer))) {
		t, ok := readTurn(strings.ToLower(word))
		if !ok {
			return turns, games.Invalid("move %d, %.20q, is not a cell from 0 to 8, or a capture such as 4x13", len(turns)+1, word)
		}
		turns = append(turns, t)
	}
	return turns, nil
}

func readTurn(word string) (t turn, ok bool) {
	cell, taken, captures := strings.Cut(word, "x")
	if len(cell) != 1 || captures && taken == "" || strings.Trim(cell+taken, "012345678") != "" {
		return t, false
	}
	t.cell = int(cell[0] - '0')
	for _, digit := range taken {
		if t.taken>>(digit-'0')&1 == 1 {
			return t, false
		}
		t.taken |= 1 << (digit - '0')
	}
	return t, true
}

func writeTurns(turns []turn) []byte {
	words := make([]string, len(turns))
	for i, t := range turns {
		words[i] = t.String()
	}
	return []byte(strings.Join(words, " ") + "\n")
}

// A position is a game in progress, under a direct implementation of the rules.
type position struct {
	puzzle
	movesMade int
}

func (p position) over() bool { return p.movesMade == p.depth || !slices.Contains(p.cells[:], 0) }

func (p position) hash() (hash int64) {
	for _, die := range p.cells {
		hash = 10*hash + int64(die)
	}
	return hash
}

// turnsAt lists the ways to fill a cell.
func (p position) turnsAt(cell int) (turns []turn) {
	if p.over() || p.cells[cell] != 0 {
		return nil
	}
	sets := []uint{0}
	for other, die := range p.cells {
		if across, down := cell%3-other%3, cell/3-other/3; die != 0 && across*across+down*down == 1 {
			for _, set := range sets {
				sets = append(sets, set|1<<other)
			}
		}
	}
	for _, set := range sets {
		if several := set&(set-1) != 0; several && p.pips(set) <= maxDie {
			turns = append(turns, turn{cell, set})
		}
	}
	if turns == nil {
		return []turn{{cell: cell}}
	}
	return turns
}

func (p position) pips(set uint) (pips int) {
	for cell, die := range p.cells {
		pips += int(set>>cell&1) * die
	}
	return pips
}

func (p position) after(t turn) (position, error) {
	switch allowed := p.turnsAt(t.cell); {
	case p.over():
		return p, games.Invalid("move %d, %s, comes after the end of the game", p.movesMade+1, t)
	case allowed == nil:
		return p, games.Invalid("move %d, %s, is on a cell that is not empty", p.movesMade+1, t)
	case !slices.Contains(allowed, t):
		return p, games.Invalid("move %d, %s, is not among that cell's moves, %v", p.movesMade+1, t, allowed)
	}
	p.cells[t.cell] = max(1, p.pips(t.taken))
	for cell := range p.cells {
		if t.taken>>cell&1 == 1 {
			p.cells[cell] = 0
		}
	}
	p.movesMade++
	return p, nil
}

func (p puzzle) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	turns, err := readTurns(answer)
	now := position{puzzle: p}
	for i := 0; i < len(turns) && err == nil; i++ {
		now, err = now.after(turns[i])
	}
	switch {
	case err != nil:
		return games.Verdict{}, err
	case !now.over():
		return games.Verdict{}, games.Invalid("it stops after %d of %s, and the board is not full", now.movesMade, plural.Of(p.depth, "move"))
	}
	return games.Verdict{Score: now.hash(), Outcome: now.outcome()}, nil
}

func (p position) outcome() string {
	if slices.Contains(p.cells[:], 0) {
		return "out of moves"
	}
	return "full"
}
