// Traffic is evofarm with one game: the traffic lights of Google Hash Code 2021.
// It shows a schedule that is scored by simulation.
package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(traffic{}) }

type traffic struct{}

func (traffic) Info() games.Info {
	return games.Info{Name: "traffic", Rules: 1, Direction: games.Maximise, AnswerEnding: ".out"}
}

func (traffic) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".txt")
}

// Points makes the game games.Ranked: the contest added up the scores.
func (traffic) Points(score int64, _ *int64) float64 { return float64(score) }

type problem struct {
	end, bonus int32
	crossings  int
	streets    []street
	byName     map[string]int32
	// visits has each car's in order, and one car after another. starts has each car's first.
	visits []visit
	starts []int32
}

type street struct {
	name string
	// It leads from one crossing to another, at which its light is.
	from, crossing, length int32
	// All streets' queues share one list. This one's has so many visits, from first on.
	first, visits int32
}

// A visit is one car at the light of one street. It then drives so many seconds to the next, or to its goal.
type visit struct {
	street, drive int32
	isLast        bool
}

func (traffic) Load(_ context.Context, source games.Source) (games.Problem, error) {
	const most = 1_000_000
	r := newReader(source.File.Data)
	p := &problem{end: r.number("the duration", 1, 10_000), crossings: int(r.number("the count of crossings", 1, most)), byName: map[string]int32{}}
	streets, cars := r.number("the count of streets", 1, 100_000), r.number("the count of cars", 1, most)
	p.bonus = r.number("the bonus", 0, most)
	for i := range streets {
		s := street{from: r.number("a street's start", 0, p.crossings-1), crossing: r.number("a street's end", 0, p.crossings-1)}
		s.name, s.length = r.word(), r.number("a street's length", 1, most)
		if _, taken := p.byName[s.name]; taken {
			r.fail(fmt.Sprintf("two streets are called %.40q", s.name))
		}
		p.byName[s.name] = i
		p.streets = append(p.streets, s)
	}
	for range cars {
		p.starts = append(p.starts, int32(len(p.visits)))
		left := r.number("a route's count of streets", 2, most) - 1
		for from := r.street(p); left > 0 && r.err == nil; left-- {
			to := r.street(p)
			if to == from || p.streets[to].from != p.streets[from].crossing {
				r.fail(fmt.Sprintf("a car cannot go from %.40q to %.40q", p.streets[from].name, p.streets[to].name))
			}
			p.visits = append(p.visits, visit{street: from, drive: p.streets[to].length, isLast: left == 1})
			p.streets[from].visits++
			from = to
		}
	}
	for i, before := range p.streets[:streets-1] {
		p.streets[i+1].first = before.first + before.visits
	}
	return p, r.close()
}

// A phase is one street's turn of green.
type phase struct{ street, seconds int32 }

// readCycles returns each crossing's phases.
func (p *problem) readCycles(answer []byte) ([][]phase, error) {
	r := newReader(answer)
	cycles := make([][]phase, p.crossings)
	listed := make([]bool, len(p.streets))
	for range r.number("the count of schedules", 0, p.crossings) {
		crossing := r.number("a crossing", 0, p.crossings-1)
		if cycles[crossing] != nil {
			r.fail(fmt.Sprintf("crossing %d has two schedules", crossing))
		}
		for range r.number("a schedule's count of streets", 1, len(p.streets)) {
			s := r.street(p)
			if listed[s] || p.streets[s].crossing != crossing {
				r.fail(fmt.Sprintf("%s is listed twice, or does not end at crossing %d", p.streets[s].name, crossing))
			}
			listed[s] = true
			cycles[crossing] = append(cycles[crossing], phase{s, r.number("a time of green", 1, int(p.end))})
		}
	}
	if err := r.close(); err != nil {
		return nil, games.Invalid("%v", err)
	}
	return cycles, nil
}

// Judge takes the cars in the order in which they reach the lights.
func (p *problem) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	cycles, err := p.readCycles(answer)
	if err != nil {
		return verdict, err
	}
	lights := make([]light, len(p.streets))
	for _, cycle := range cycles {
		setLights(lights, cycle)
	}
	arrivals := make([][]int32, p.end)
	arrivals[0] = p.starts
	free := make([]int32, len(p.streets))
	for now := range p.end {
		for _, v := range arrivals[now] {
			at := p.visits[v]
			leaves := lights[at.street].nextGreen(max(now, free[at.street]), p.end)
			free[at.street] = leaves + 1
			if then := leaves + at.drive; at.isLast {
				verdict.Score += p.points(then)
			} else if then < p.end {
				arrivals[then] = append(arrivals[then], v+1)
			}
		}
	}
	return verdict, nil
}

func (p *problem) points(finish int32) int64 {
	if finish > p.end {
		return 0
	}
	return int64(p.bonus + p.end - finish)
}

// A light turns green and then red at these seconds of each period.
type light struct{ green, red, period int32 }

func setLights(lights []light, cycle []phase) {
	var period int32
	for _, phase := range cycle {
		lights[phase.street] = light{green: period, red: period + phase.seconds}
		period += phase.seconds
	}
	for _, phase := range cycle {
		lights[phase.street].period = period
	}
}

// nextGreen is the first green second from some time on, or end if that comes sooner.
func (l light) nextGreen(from, end int32) int32 {
	if l.green == l.red {
		return end
	}
	second := from % l.period
	wait := max(0, l.green-second)
	if second >= l.red {
		wait = l.period - second + l.green
	}
	return min(from+wait, end)
}
