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

// maxDepth is far beyond the contest's 40, and beyond the length of any game.
const maxDepth = 1000

const caseFormat = "a case is the depth, and then three rows of three dice"

const caseLines = 4

// A line is a line of input that is not blank.
type line struct {
	number int
	text   string
}

func nonBlankLines(plain []byte) (lines []line) {
	for i, text := range strings.Split(string(plain), "\n") {
		text = strings.TrimSpace(text)
		if text != "" {
			lines = append(lines, line{i + 1, text})
		}
	}
	return lines
}

func parsePuzzle(data []byte) (p puzzle, err error) {
	lines := nonBlankLines(games.PlainText(data))
	if len(lines) == 0 {
		return p, errors.New("it is empty; " + caseFormat)
	}
	if p.depth, err = strconv.Atoi(lines[0].text); err != nil || p.depth < 0 || p.depth > maxDepth {
		return p, fmt.Errorf("line %d: the depth %.20q is not a whole number from 0 to %d", lines[0].number, lines[0].text, maxDepth)
	}
	for row := range 3 {
		if len(lines) == row+1 {
			return p, fmt.Errorf("line %d: row %d is missing; %s", lines[row].number+1, row+1, caseFormat)
		}
		if err := readRow(p.cells[3*row:][:3], lines[row+1].text); err != nil {
			return p, fmt.Errorf("line %d: %w", lines[row+1].number, err)
		}
	}
	if len(lines) > caseLines {
		return p, fmt.Errorf("line %d: it is one too many; %s", lines[caseLines].number, caseFormat)
	}
	return p, nil
}

func readRow(cells []int, text string) (err error) {
	dice := strings.Fields(text)
	if len(dice) != len(cells) {
		return fmt.Errorf("a row is three numbers with spaces between them, not %.20q", text)
	}
	for i, die := range dice {
		if cells[i], err = strconv.Atoi(die); err != nil || cells[i] < 0 || cells[i] > maxDie {
			return fmt.Errorf("%.20q is not a die from 1 to %d, or 0 for an empty cell", die, maxDie)
		}
	}
	return nil
}
