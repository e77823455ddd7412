// Salesman is evofarm with one game: the shortest round trip through some cities.
// It shows a game that minimises, and whose answers are changed as a whole.
//
//	go run ./examples/salesman solve examples/salesman/cities
//
// A .cities problem has one "X Y" on each line, and a .tsp problem is in TSPLIB's format.
// An answer lists the cities, numbered from 1.
package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(salesman{}) }

type salesman struct{}

func (salesman) Info() games.Info {
	return games.Info{Name: "salesman", Rules: 1, Direction: games.Minimise, Decimals: 2, AnswerEnding: ".tour"}
}

func (salesman) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".cities") || strings.HasSuffix(strings.ToLower(file.Name), ".tsp")
}

func (salesman) Load(_ context.Context, source games.Source) (games.Problem, error) {
	read := readCities
	if strings.HasSuffix(strings.ToLower(source.File.Name), ".tsp") {
		read = readTSPLIB
	}
	p, err := read(strings.Split(strings.TrimSpace(string(games.PlainText(source.File.Data))), "\n"))
	if err != nil {
		return nil, err
	}
	p.neighbours = sync.OnceValue(p.findNeighbours)
	return p, nil
}

type problem struct {
	cities []point
	metric metric
	// neighbours lists the nearest cities to each city. A process that only judges never needs them.
	neighbours func() [][]int
}

type point struct{ x, y float64 }

// maxDistance keeps the length of any tour within an int64.
const maxDistance = 1e9

func (p point) inRange() bool { return math.Abs(p.x)+math.Abs(p.y) <= maxDistance }

// A metric gives a distance in hundredths, because Info.Decimals is 2.
type metric func(dx, dy float64) int64

func readCities(lines []string) (*problem, error) {
	p := &problem{metric: func(dx, dy float64) int64 { return int64(math.Round(100 * math.Hypot(dx, dy))) }}
	for i, line := range lines {
		var city point
		if _, err := fmt.Sscanln(line, &city.x, &city.y); err != nil || !city.inRange() {
			return nil, fmt.Errorf("line %d: %.40q is not X Y, within %g of the origin", i+1, line, maxDistance)
		}
		p.cities = append(p.cities, city)
	}
	return p, nil
}

func (p *problem) distance(a, b int) int64 {
	return p.metric(p.cities[a].x-p.cities[b].x, p.cities[a].y-p.cities[b].y)
}

func (p *problem) length(order []int) (total int64) {
	for i, from := range order {
		total += p.distance(from, order[(i+1)%len(order)])
	}
	return total
}

func (p *problem) readOrder(answer []byte) ([]int, error) {
	order := make([]int, 0, len(p.cities))
	visited := make([]bool, len(p.cities))
	for word := range strings.FieldsSeq(string(games.PlainText(answer))) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || number > len(p.cities) || visited[number-1] {
			return nil, games.Invalid("stop %d: %.20q is not a city that is still to be visited", len(order)+1, word)
		}
		order = append(order, number-1)
		visited[number-1] = true
	}
	if len(order) < len(p.cities) {
		return nil, games.Invalid("it visits %d of the %d cities", len(order), len(p.cities))
	}
	return order, nil
}

func writeOrder(order []int) []byte {
	answer := make([]byte, 0, len(order)*len(strconv.Itoa(len(order))+"\n"))
	for _, city := range order {
		answer = append(strconv.AppendInt(answer, int64(city+1), 10), '\n')
	}
	return answer
}

func (p *problem) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	order, err := p.readOrder(answer)
	return games.Verdict{Score: p.length(order)}, err
}
