package rules

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A cell is a column and a row, counted from 0 at the bottom left.
type cell struct{ x, y int }

// readMoves returns the moves before any line that is not one.
func readMoves(answer []byte) ([]cell, error) {
	var moves []cell
	for i, line := range strings.Split(string(games.PlainText(answer)), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		x, badX := strconv.ParseUint(fields[0], 10, 16)
		y, badY := strconv.ParseUint(fields[len(fields)-1], 10, 16)
		if len(fields) != 2 || badX != nil || badY != nil {
			return moves, games.Invalid("line %d: %.40q is not COLUMN ROW", i+1, line)
		}
		moves = append(moves, cell{int(x), int(y)})
	}
	return moves, nil
}

// Judge is plain on purpose, and shares no logic with the state: each checks the other.
// REPLACE: the judge.
func (b *board) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	moves, err := readMoves(answer)
	if err != nil {
		return games.Verdict{}, err
	}
	columns := b.columns
	score := int64(0)
	for i, move := range moves {
		group := groupAt(columns, move)
		if len(group) < 2 {
			return games.Verdict{}, games.Invalid("move %d: there is no group at %d %d", i+1, move.x, move.y)
		}
		score += int64((len(group) - 2) * (len(group) - 2))
		columns = without(columns, group)
	}
	if len(columns) == 0 {
		return games.Verdict{Score: score + clearBonus, Outcome: "cleared"}, nil
	}
	return games.Verdict{Score: score}, nil
}

func groupAt(columns [][]byte, start cell) []cell {
	exists := func(c cell) bool { return 0 <= c.x && c.x < len(columns) && 0 <= c.y && c.y < len(columns[c.x]) }
	if !exists(start) {
		return nil
	}
	group := []cell{start}
	for i := 0; i < len(group); i++ {
		x, y := group[i].x, group[i].y
		for _, next := range []cell{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			if exists(next) && columns[next.x][next.y] == columns[x][y] && !slices.Contains(group, next) {
				group = append(group, next)
			}
		}
	}
	return group
}

func without(columns [][]byte, group []cell) (left [][]byte) {
	for x, column := range columns {
		var kept []byte
		for y, colour := range column {
			if !slices.Contains(group, cell{x, y}) {
				kept = append(kept, colour)
			}
		}
		if len(kept) > 0 {
			left = append(left, kept)
		}
	}
	return left
}
