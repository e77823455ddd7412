// Package rules is SameGame, as a sample.
//
// A move removes a group of two or more touching cells of one colour, and scores
// (n-2)². Cells fall, and empty columns close to the left. Clearing the board adds 1000.
package rules

import (
	"context"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
)

const (
	largestSide = 32
	clearBonus  = 1000
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info {
	return games.Info{
		Name: "mygame",
		// Raise this whenever a score could change. The farm then judges its answers again.
		Rules: 1,

		// REPLACE: the direction, the ending of answer files, and the weights.
		Direction:    games.Maximise,
		AnswerEnding: ".moves",

		// These become config keys, such as games.mygame.moves.main_colour.
		Events: []games.Weight{{Name: "large_group", Default: 2, Help: "a group of ten or more vanished"}},
		Moves:  []games.Weight{{Name: "main_colour", Default: 0.01, Help: "taking the commonest colour, where any other has 1"}},
		Guide: []games.Weight{
			{Name: "promise", Default: 0.5, Help: "what each colour would score as one group"},
			{Name: "left", Default: 15, Help: "the cost of each cell that is left at the end"},
		},
	}
}

// Recognise says which files are problems. REPLACE: the ending.
func (game) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".board")
}

// A board is a problem. Its columns run from the bottom up, and hold colours from 1 to 9.
type board struct{ columns [][]byte }

// Load reads rows of digits, the top one first. REPLACE: the reading of a problem.
func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	rows := strings.Split(strings.TrimRight(string(games.PlainText(source.File.Data)), " \t\n"), "\n")
	for y, row := range rows {
		rows[y] = strings.TrimRight(row, " \t")
	}
	width := len(rows[0])
	height := len(rows)
	if width == 0 || max(width, height) > largestSide {
		return nil, fmt.Errorf("the board is %d by %d; each side must be from 1 to %d", width, height, largestSide)
	}
	for y, row := range rows {
		if len(row) != width || strings.Trim(row, "123456789") != "" {
			return nil, fmt.Errorf("line %d: a row must be %d digits from 1 to 9", y+1, width)
		}
	}
	b := &board{columns: make([][]byte, width)}
	for y := height - 1; y >= 0; y-- {
		for x := range width {
			b.columns[x] = append(b.columns[x], rows[y][x]-'0')
		}
	}
	return b, nil
}
