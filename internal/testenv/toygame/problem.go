package toygame

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

const (
	// maxCities lets a set of cities fit in 32 bits.
	maxCities = 32
	// Toll is what a road costs beyond its length if the tolls option names it.
	Toll = 1000
)

type problem struct {
	game Tour
	file string
	// roads has the cost from each city to each.
	roads [][]int64
	// cheapest has the least cost of reaching each city.
	cheapest []int64
}

func (t Tour) load(source games.Source, lines string) (games.Problem, error) {
	type city struct{ x, y int64 }
	var cities []city
	for line := range strings.Lines(lines) {
		var c city
		if _, err := fmt.Sscanln(line, &c.x, &c.y); err != nil {
			return nil, fmt.Errorf("city %d: %q is not X Y", len(cities), strings.TrimSpace(line))
		}
		cities = append(cities, c)
	}
	if len(cities) < 2 || len(cities) > maxCities {
		return nil, fmt.Errorf("there must be from 2 to %d cities", maxCities)
	}
	p := &problem{game: t, file: source.File.Name, roads: make([][]int64, len(cities))}
	p.cheapest = slices.Repeat([]int64{math.MaxInt64}, len(cities))
	for from, a := range cities {
		for to, b := range cities {
			cost := int64(t.Info().Rules) * (max(a.x-b.x, b.x-a.x) + max(a.y-b.y, b.y-a.y))
			if slices.Contains(source.Options["tolls"], fmt.Sprintf("%d-%d", from, to)) {
				cost += Toll
			}
			p.roads[from] = append(p.roads[from], cost)
			if from != to {
				p.cheapest[to] = min(p.cheapest[to], cost)
			}
		}
	}
	return p, nil
}

func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	if p.game.BeforeJudge != nil {
		if err := p.game.BeforeJudge(ctx, p.file, answer); err != nil {
			return games.Verdict{}, err
		}
	}
	tour, err := p.Trace(answer)
	if err != nil {
		return games.Verdict{}, err
	}
	if len(tour) != len(p.roads) || tour[len(tour)-1] != 0 {
		return games.Verdict{}, games.Invalid("the tour is not closed")
	}
	verdict := games.Verdict{Outcome: "home"}
	from := games.Move(0)
	for _, to := range tour {
		verdict.Score += p.roads[from][to]
		from = to
	}
	return verdict, nil
}

func (p *problem) Trace(answer []byte) (tour []games.Move, _ error) {
	for word := range strings.FieldsSeq(text(answer)) {
		city, err := strconv.Atoi(word)
		if err != nil || city < 0 || city >= len(p.roads) || slices.Contains(tour, games.Move(city)) {
			return tour, games.Invalid("%q is not a city that is yet to be visited", word)
		}
		tour = append(tour, games.Move(city))
	}
	return tour, nil
}

func (*problem) Answer(tour []games.Move) []byte {
	return []byte(strings.Trim(fmt.Sprint(tour), "[]"))
}

// Optimum tries every tour of a problem of Tour or Regions, and returns the
// shortest. It is quick for up to ten cities.
func Optimum(tb testing.TB, game games.Game, source games.Source) (score int64, answer []byte) {
	tb.Helper()
	loaded, err := game.Load(tb.Context(), source)
	if err != nil {
		tb.Fatal(err)
	}
	p := loaded.(*problem)
	score = int64(math.MaxInt64)
	var extend func(tour []games.Move, from games.Move, length int64)
	extend = func(tour []games.Move, from games.Move, length int64) {
		if total := length + p.roads[from][0]; len(tour) == len(p.roads)-1 && total < score {
			score = total
			answer = p.Answer(append(tour, 0))
		}
		for to := games.Move(1); int(to) < len(p.roads); to++ {
			if !slices.Contains(tour, to) {
				extend(append(tour, to), to, length+p.roads[from][to])
			}
		}
	}
	extend(make([]games.Move, 0, maxCities), 0, 0)
	return score, answer
}
