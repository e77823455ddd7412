package answers

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Order is the shape of answers that have each of the numbers from 0 to length - 1 once.
func Order(length int) Shape[int] { return order(length) }

type order int

func (o order) fault() error { return checkPositive("an order's length", int(o)) }

func (o order) check(answer []int) error {
	if err := checkRange(answer, int(o), 0, int(o)-1); err != nil {
		return err
	}
	seen := make([]bool, o)
	for _, item := range answer {
		if seen[item] {
			return fmt.Errorf("it has %d twice", item)
		}
		seen[item] = true
	}
	return nil
}

func (o order) start(random *rand.Rand) []int { return random.Perm(int(o)) }

// Which of these pays depends on what matters in an order: places, precedence or neighbours.
const (
	swapEnds = iota
	moveOne
	moveSeveral
	reverse
	orderKinds
)

func (order) kinds() int { return orderKinds }

func (order) change(answer []int, kind int, random *rand.Rand) {
	first, end := span(len(answer), random)
	part := answer[first:end]
	switch kind {
	case swapEnds:
		part[0], part[len(part)-1] = part[len(part)-1], part[0]
	case moveOne:
		rotate(part, 1, random)
	case moveSeveral:
		rotate(part, upTo(len(part), random), random)
	case reverse:
		slices.Reverse(part)
	}
}

// rotate moves some items from either end to the other.
func rotate(items []int, count int, random *rand.Rand) {
	if random.IntN(2) == 0 {
		count = len(items) - count
	}
	slices.Reverse(items[:count])
	slices.Reverse(items[count:])
	slices.Reverse(items)
}

// cross puts the items of one part in the mate's order.
func (order) cross(answer, mate []int, random *rand.Rand) {
	place := make([]int, len(mate))
	for i, item := range mate {
		place[item] = i
	}
	first, end := span(len(answer), random)
	slices.SortFunc(answer[first:end], func(a, b int) int { return place[a] - place[b] })
}
