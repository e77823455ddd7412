// Package twoopt is the travelling salesman problem with random 2-opt changes and no other help.
//
// A problem is a TSPLIB file of the type EUC_2D. An answer lists the cities, numbered from 1.
package twoopt

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

func (game) Info() games.Info {
	return games.Info{
		Name:         "twoopt",
		Rules:        1,
		Direction:    games.Minimise,
		AnswerEnding: ".tour",
		Moves:        []games.Weight{{Name: "scale", Default: 1, Help: "factor for the scale that the game suggests to the search"}},
	}
}

func (game) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".tsp")
}

func (game) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return readTSPLIB(source.File.Data)
}

type (
	city   struct{ x, y float64 }
	cities []city
)

// distance is rounded to a whole number, as TSPLIB defines it.
func (c cities) distance(a, b int) int64 {
	return int64(math.Round(math.Hypot(c[a].x-c[b].x, c[a].y-c[b].y)))
}

func (c cities) length(order []int) (total int64) {
	for i, from := range order {
		total += c.distance(from, order[(i+1)%len(order)])
	}
	return total
}

func (c cities) readOrder(answer []byte) ([]int, error) {
	var order []int
	visited := make([]bool, len(c))
	for word := range strings.FieldsSeq(string(games.PlainText(answer))) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || number > len(c) || visited[number-1] {
			return nil, games.Invalid("stop %d: %.20q is not a city that is still to be visited", len(order)+1, word)
		}
		order = append(order, number-1)
		visited[number-1] = true
	}
	if len(order) < len(c) {
		return nil, games.Invalid("it visits %d of the %d cities", len(order), len(c))
	}
	return order, nil
}

func (c cities) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	order, err := c.readOrder(answer)
	return games.Verdict{Score: c.length(order)}, err
}
