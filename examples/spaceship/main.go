// Spaceship is evofarm with one game: Spaceship, of the ICFP contest 2024.
// It shows a very long trace, of which each move is a whole flight to one more target.
package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(spaceship{}) }

type spaceship struct{}

const (
	strandedWeight = iota
	aheadWeight
	freedomWeight
)

func (spaceship) Info() games.Info {
	return games.Info{
		Name: "spaceship", Rules: 1, Direction: games.Minimise, AnswerEnding: ".moves",
		Guide: []games.Weight{
			strandedWeight: {Name: "stranded", Default: 1, Help: "the cost of leaving a target behind, with its neighbours visited"},
			aheadWeight:    {Name: "ahead", Default: 0.85, Help: "the cost of each digit of the quickest next flight"},
			freedomWeight:  {Name: "freedom", Default: 0.05, Help: "the worth of each further speed that the ship can have"},
		},
	}
}

func (spaceship) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".txt")
}

type point struct{ x, y int }

func (p point) to(q point) point { return point{q.x - p.x, q.y - p.y} }
func (p point) squared() int     { return p.x*p.x + p.y*p.y }

func leftFirst(p, q point) int { return cmp.Or(cmp.Compare(p.x, q.x), cmp.Compare(p.y, q.y)) }

type problem struct {
	// targets has each once, from left to right. The origin is among them.
	targets []point
	// A process that only judges never needs the chart.
	chart func() *chart
}

const maxDigits, maxCoordinate, maxTargets = 10_000_000, 10_000_000, 100_000

func (spaceship) Load(_ context.Context, source games.Source) (games.Problem, error) {
	p := &problem{targets: []point{{}}}
	for i, line := range strings.Split(string(games.PlainText(source.File.Data)), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var at point
		if _, err := fmt.Sscanf(line+"\n", "%d %d\n", &at.x, &at.y); err != nil || min(at.x, at.y) < -maxCoordinate || max(at.x, at.y) > maxCoordinate {
			return nil, fmt.Errorf("line %d: %.40q is not X Y, in whole numbers within %d of 0", i+1, line, maxCoordinate)
		}
		p.targets = append(p.targets, at)
	}
	if count := len(p.targets) - 1; count < 1 || count > maxTargets {
		return nil, fmt.Errorf("it has %d targets, and must have from 1 to %d", count, maxTargets)
	}
	slices.SortFunc(p.targets, leftFirst)
	p.targets = slices.Compact(p.targets)
	p.chart = sync.OnceValue(p.makeChart)
	return p, nil
}

func (p *problem) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	_, digits, err := p.fly(answer)
	return games.Verdict{Score: int64(digits)}, err
}

// fly returns the last time at which an answer is on each target, or -1. It refuses an answer that breaks a rule.
func (p *problem) fly(answer []byte) (times []int, digits int, err error) {
	answer = bytes.TrimSpace(games.PlainText(answer))
	if len(answer) > maxDigits {
		return nil, 0, games.Invalid("it has over %d moves", maxDigits)
	}
	times = slices.Repeat([]int{-1}, len(p.targets))
	times[p.origin()] = 0
	var at, velocity point
	for i, digit := range answer {
		if digit < '1' || digit > '9' {
			return times, 0, games.Invalid("move %d is %q, not a digit from 1 to 9", i+1, digit)
		}
		velocity = point{velocity.x + int(digit-'1')%3 - 1, velocity.y + int(digit-'1')/3 - 1}
		at = point{at.x + velocity.x, at.y + velocity.y}
		if target, found := slices.BinarySearchFunc(p.targets, at, leftFirst); found && at != (point{}) {
			times[target] = i + 1
		}
	}
	if missed := slices.Index(times, -1); missed >= 0 {
		return times, 0, games.Invalid("it never ends a move on %d %d", p.targets[missed].x, p.targets[missed].y)
	}
	return times, len(answer), nil
}

func (p *problem) origin() int {
	target, _ := slices.BinarySearchFunc(p.targets, point{}, leftFirst)
	return target
}
