// Salesman is evofarm with one game: the shortest round trip through some cities.
// It shows a game that minimises, and whose answers are changed as a whole.
//
//	go run ./examples/salesman solve examples/salesman/cities
//
// A problem has one "X Y" on each line. An answer lists the cities, numbered from 1.
package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(salesman{}) }

type salesman struct{}

func (salesman) Info() games.Info {
	return games.Info{Name: "salesman", Rules: 1, Direction: games.Minimise, Decimals: 2, AnswerEnding: ".tour"}
}

func (salesman) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".cities") }

// maxDistance keeps the length of any tour within an int64.
const maxDistance = 1e9

func (salesman) Load(_ context.Context, source games.Source) (games.Problem, error) {
	var all cities
	for i, line := range strings.Split(strings.TrimSpace(string(games.PlainText(source.File.Data))), "\n") {
		var c city
		if _, err := fmt.Sscanln(line, &c.x, &c.y); err != nil || !(math.Abs(c.x)+math.Abs(c.y) <= maxDistance) {
			return nil, fmt.Errorf("line %d: %.40q is not X Y, within %g of the origin", i+1, line, maxDistance)
		}
		all = append(all, c)
	}
	return all, nil
}

type (
	city   struct{ x, y float64 }
	cities []city
)

// distance is in hundredths, because Info.Decimals is 2.
func (c cities) distance(a, b int) int64 {
	return int64(math.Round(100 * math.Hypot(c[a].x-c[b].x, c[a].y-c[b].y)))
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
