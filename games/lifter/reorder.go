package lifter

import "slices"

// A gap is a few turns that are cut out of a leg: those after from, up to to.
type gap struct{ from, to int32 }

// proposeReorder cuts three gaps in the route, and swaps or reverses the two
// parts between them. The gaps are near each other in the mine, or the new
// links would be long.
func (c *candidate) proposeReorder() {
	first := c.anyTurn()
	second := c.crossing(first)
	var third int32
	switch c.random.IntN(5) {
	case 0:
		third = second
	case 1, 2:
		third = second + c.random.Int32N(41) - 20
	default:
		third = c.crossing(second)
	}
	cuts := [3]int32{first, second, max(0, third)}
	slices.Sort(cuts[:])

	parts := make([]stretch, 0, 2)
	latest := c.gapAround(cuts[0], 0)
	c.edit.keep = latest.from
	for _, cut := range cuts[1:] {
		if cut >= latest.to {
			next := c.gapAround(cut, latest.to)
			parts = append(parts, stretch{latest.to, next.from})
			latest = next
		}
	}
	c.arrange(parts, stretch{latest.to, c.route.lastTurn()})
}

// crossing returns a turn at which the route comes back near where it was after another.
func (c *candidate) crossing(turn int32) (nearest int32) {
	low := int32(0)
	high := c.lastOpenTurn() + 1
	if c.random.IntN(4) > 0 {
		const window = 150 // Parts that are close in the route are cheap to move.
		low = max(low, turn-window)
		high = min(high, turn+window)
	}
	compass := c.atlas.toward(c.route.turns[turn].at)
	least := int32(noLimit)
	nearest = turn
	for range min(12+(high-low)/32, 128) {
		t := low + c.random.Int32N(high-low)
		if distance := compass.from(c.route.turns[t].at); distance < least && max(t-turn, turn-t) > distance+1 {
			nearest = t
			least = distance
		}
	}
	return nearest
}

// gapAround cuts the leg that a turn is in, from no earlier than earliest. It
// often takes only the middle, since the ends of a leg may hold the moves that
// make its stops safe.
func (c *candidate) gapAround(turn, earliest int32) gap {
	turn = max(earliest, min(turn, c.route.lastTurn()-1))
	from, to := c.route.legAfter(turn)
	if c.random.Float64() < 0.7 {
		from = max(from, turn-c.random.Int32N(8))
		to = min(to, turn+1+c.random.Int32N(8))
	}
	return gap{max(from, earliest), to}
}

// arrange puts the parts before the ending in the shortest way but the old one,
// give or take a few turns.
func (c *candidate) arrange(parts []stretch, ending stretch) {
	const reverseFirst, reverseSecond, swap = 1, 2, 4
	e := &c.edit
	lay := func(way int) {
		e.stretches = append(e.stretches[:0], parts...)
		for i, bit := range [...]int{reverseFirst, reverseSecond} {
			if way&bit != 0 {
				e.stretches[i] = stretch{parts[i].last, parts[i].first}
			}
		}
		if way&swap != 0 {
			slices.Reverse(e.stretches)
		}
		if ending.first <= c.route.lastStop().turn {
			e.stretches = append(e.stretches, ending)
		}
	}
	best := 0
	shortest := int32(noLimit)
	for way := range [...]int{0, reverseFirst, reverseFirst | reverseSecond | swap}[len(parts)] {
		lay(way + 1)
		if length := c.estimateEdit() + c.random.Int32N(4); length < shortest {
			best = way + 1
			shortest = length
		}
	}
	lay(best)
}
