package cephalopods

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A grid has the dice row by row, with 0 for an empty cell.
type grid [places]int

// A puzzle is one case of the contest.
type puzzle struct {
	depth int
	cells grid
}

// deepest is far beyond the contest's 40, and beyond the length of any game.
const deepest = 1000

const shape = "a case is the depth, and then three rows of three dice"

func readPuzzle(nextLine func() (line string, number int, ok bool)) (p puzzle, err error) {
	line, number, ok := nextLine()
	if !ok {
		return p, errors.New("it is empty; " + shape)
	}
	if p.depth, err = strconv.Atoi(strings.TrimSpace(line)); err != nil || p.depth < 0 || p.depth > deepest {
		return p, fmt.Errorf("line %d: the depth %.20q is not a whole number from 0 to %d", number, strings.TrimSpace(line), deepest)
	}
	for row := range 3 {
		before := number
		if line, number, ok = nextLine(); !ok {
			return p, fmt.Errorf("line %d: row %d is missing; %s", before+1, row+1, shape)
		}
		dice := strings.Fields(line)
		if len(dice) != 3 {
			return p, fmt.Errorf("line %d: a row is three numbers with spaces between them, not %.20q", number, line)
		}
		for column, text := range dice {
			die, err := strconv.Atoi(text)
			if err != nil || die < 0 || die > highestDie {
				return p, fmt.Errorf("line %d: %.20q is not a die from 1 to %d, or 0 for an empty cell", number, text, highestDie)
			}
			p.cells[3*row+column] = die
		}
	}
	return p, nil
}

func parsePuzzle(data []byte) (puzzle, error) {
	lines, next := strings.Split(string(games.PlainText(data)), "\n"), 0
	nextLine := func() (string, int, bool) {
		for next < len(lines) {
			if next++; strings.TrimSpace(lines[next-1]) != "" {
				return lines[next-1], next, true
			}
		}
		return "", 0, false
	}
	p, err := readPuzzle(nextLine)
	if _, number, more := nextLine(); err == nil && more {
		return p, fmt.Errorf("line %d: it is one too many; %s", number, shape)
	}
	return p, err
}
