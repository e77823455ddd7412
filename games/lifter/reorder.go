package lifter

import "slices"

// A gap is the turns from+1 to to, which an edit cuts out of a leg.
type gap struct{ from, to int32 }

// proposeReorder cuts three gaps in the route, and swaps or reverses the two parts
// between the gaps. The gaps are near each other in the mine, so that the new
// connections are short.
func (c *candidate) proposeReorder() {
	first := c.randomTurn()
	second := c.crossing(first)
	var third int32
	switch c.rng.IntN(5) {
	case 0:
		third = second
	case 1, 2:
		third = second + c.rng.Int32N(41) - 20
	default:
		third = c.crossing(second)
	}
	cuts := [3]int32{first, second, max(0, third)}
	slices.Sort(cuts[:])

	parts := make([]segment, 0, 2)
	latest := c.gapAround(cuts[0], 0)
	c.edit.keep = latest.from
	for _, cut := range cuts[1:] {
		if cut >= latest.to {
			next := c.gapAround(cut, latest.to)
			parts = append(parts, segment{latest.to, next.from})
			latest = next
		}
	}
	c.arrange(parts, segment{latest.to, c.route.lastTurn()})
}

// crossing returns another turn at which the robot is near its place after the given
// turn.
func (c *candidate) crossing(turn int32) (nearest int32) {
	low := int32(0)
	high := c.lastEditableTurn() + 1
	if c.rng.IntN(4) > 0 {
		const window = 150 // Parts that are close in the route are cheap to move.
		low = max(low, turn-window)
		high = min(high, turn+window)
	}
	toGoal := c.distances.heuristicTo(c.route.turns[turn].at)
	minDistance := int32(noLimit)
	nearest = turn
	for range min(12+(high-low)/32, 128) {
		t := low + c.rng.Int32N(high-low)
		if distance := toGoal.from(c.route.turns[t].at); distance < minDistance && max(t-turn, turn-t) > distance+1 {
			nearest = t
			minDistance = distance
		}
	}
	return nearest
}

// gapAround returns a gap that contains turn and starts no earlier than earliest. The
// gap is often only the middle of a leg, because the moves next to a waypoint may be
// needed for safety.
func (c *candidate) gapAround(turn, earliest int32) gap {
	turn = max(earliest, min(turn, c.route.lastTurn()-1))
	from, to := c.route.legAfter(turn)
	if c.rng.Float64() < 0.7 {
		from = max(from, turn-c.rng.Int32N(8))
		to = min(to, turn+1+c.rng.Int32N(8))
	}
	return gap{max(from, earliest), to}
}

// arrange tries every new order and direction of parts, followed by ending, and picks
// the one with the shortest estimate. A little noise varies the choice.
func (c *candidate) arrange(parts []segment, ending segment) {
	const (
		reverseFirst  = 1
		reverseSecond = 2
		swap          = 4
	)
	e := &c.edit
	apply := func(variant int) {
		e.segments = append(e.segments[:0], parts...)
		for i, bit := range [...]int{reverseFirst, reverseSecond} {
			if variant&bit != 0 {
				e.segments[i] = segment{parts[i].last, parts[i].first}
			}
		}
		if variant&swap != 0 {
			slices.Reverse(e.segments)
		}
		if ending.first <= c.route.lastWaypoint().turn {
			e.segments = append(e.segments, ending)
		}
	}
	best := 0
	shortest := int32(noLimit)
	for variant := range [...]int{0, reverseFirst, reverseFirst | reverseSecond | swap}[len(parts)] {
		apply(variant + 1)
		if length := c.estimateEdit() + c.rng.Int32N(4); length < shortest {
			best = variant + 1
			shortest = length
		}
	}
	apply(best)
}
