package halite

import "slices"

const (
	// potentialUnit is a potential of 1 in fixed point. Integers are faster than floats,
	// and give the same results on every processor.
	potentialUnit = 1 << 10
	// forbidden is the potential of a cell that no piece should enter.
	forbidden = 1 << 30
)

func fixed(value float64) int { return int(value * potentialUnit) }

// A flow is a piece's first step and distance to its target, which is a neutral cell.
type flow struct {
	target    cell
	steps     uint16
	direction order
	role      waveRole
}

// A waveRole is what a piece does in a timed capture.
type waveRole uint8

const (
	notInWave waveRole = iota
	waitInWave
	moveInWave
)

// rateNeutrals sets each neutral cell's potential to the turns that its production
// needs to repay its capture.
func (f *fieldBot) rateNeutrals() {
	for c := range f.potential {
		f.potential[c] = forbidden
	}
	final := f.endsWithin(f.finalTurns)
	extra := fixed(f.captureCost)
	attackStrength := f.siege * float64(f.totals[f.me].strength)
	if f.survivors() > 2 {
		attackStrength *= 1 - f.restraint
	}
	for _, c := range f.neutrals {
		var own int
		switch strength := f.strength(c); {
		case f.terrain[c] == front:
			own = fixed(f.enemyWeight) * int(f.enemyCount[c])
		case f.terrain[c] == wall && !final && attackStrength <= float64(f.strongestEnemyBeside(c).strength):
			own = forbidden
		case strength == 0:
			own = fixed(f.emptyCost)
		case final:
			own = strength * potentialUnit / 4
		case f.caution > 0 && f.touches(c, mine) && f.strengthNear(c, f.caution).losing():
			own = forbidden
		default:
			// A production of 0 counts as 0.25, because the cell is still territory.
			own = int(uint32(4*(strength*potentialUnit+extra)) / uint32(max(1, 4*f.productionAt(c))))
		}
		f.basePotential[c] = int32(own)
		f.potential[c] = int32(own)
	}
}

// blend lowers each neutral cell's potential towards that of its lowest neighbour, so
// that the path to a rich region also looks good. Alternating sweeps give the same
// result as a lowest-first search, and are faster. The sweeps stop when no potential
// changes by minChange.
func (f *fieldBot) blend() {
	const minChange = potentialUnit / 8
	keep := fixed(1 - f.alpha)
	potential := f.potential
	own := f.basePotential
	around := f.around
	open := f.settled[:0]
	for _, c := range f.neutrals {
		if own[c] != forbidden {
			open = append(open, c)
		}
	}
	for largest := minChange; largest >= minChange; slices.Reverse(open) {
		largest = 0
		for _, c := range open {
			n := &around[c]
			lowest := int(min(potential[n[north]], potential[n[south]], potential[n[east]], potential[n[west]], own[c]))
			blended := int(own[c]) - (int(own[c])-lowest)*keep>>10
			largest = max(largest, int(potential[c])-blended)
			potential[c] = int32(blended)
		}
	}
}

// spreadInwards sets the potential and the flow of each piece, by Dijkstra's algorithm
// from the border.
func (f *fieldBot) spreadInwards() {
	square := fixed(f.distanceCost)
	step := fixed(f.stepCost)
	potential := f.potential
	f.settled = f.settled[:0]
	for _, c := range f.pieces {
		f.flows[c] = flow{}
		lowest := int32(forbidden)
		for o := north; o <= west; o++ {
			if n := f.around[c][o]; f.terrain[n] != mine && potential[n] < lowest {
				lowest = potential[n]
				f.flows[c] = flow{target: n, steps: 1, direction: o}
			}
		}
		if lowest != forbidden {
			potential[c] = lowest + int32(square+step)
			f.queue.push(int64(potential[c]), c)
		}
	}
	for len(f.queue) > 0 {
		rank, c := f.queue.pop()
		if rank != int64(potential[c]) {
			continue
		}
		f.settled = append(f.settled, c)
		from := f.flows[c]
		next := int32(int(rank) + square*(2*int(from.steps)+1) + step)
		for o := north; o <= west; o++ {
			if n := f.around[c][o]; next < potential[n] && f.terrain[n] == mine {
				potential[n] = next
				f.flows[n] = flow{target: from.target, steps: from.steps + 1, direction: o.reversed()}
				f.queue.push(int64(next), n)
			}
		}
	}
}

// A capturePlan sums the strength that can reach one target, from the nearest layer of
// pieces outwards.
type capturePlan struct {
	strength, production int32
	// layer is the farthest layer so far. last is the index in settled of the last piece
	// that is needed.
	layer, last uint16
	// enough means that the pieces so far can capture the target. enoughByWaiting means
	// that they must grow first.
	enough, enoughByWaiting bool
}

// timeCaptures finds the nearest layers of pieces that can capture each target. The
// outermost layer moves first, and the inner layers grow until the moving pieces reach
// them.
func (f *fieldBot) timeCaptures() {
	for _, c := range f.settled {
		f.captures[f.flows[c].target] = capturePlan{}
	}
	for i, c := range f.settled {
		flow := f.flows[c]
		s := &f.captures[flow.target]
		need := int32(f.strength(flow.target))
		if s.enough || need == 0 {
			continue
		}
		if flow.steps > s.layer {
			s.strength += s.production
			s.layer = flow.steps
			s.enoughByWaiting = s.strength > need
			if s.enoughByWaiting {
				s.enough = true
				continue
			}
		}
		if f.joinsWave(c) {
			s.strength += int32(f.strength(c))
		}
		s.production += int32(f.productionAt(c))
		s.last = uint16(i)
		s.enough = s.strength > need
	}
	for i, c := range f.settled {
		flow := &f.flows[c]
		switch s := &f.captures[flow.target]; {
		case s.layer == 0 || i > int(s.last):
		case s.enough && !s.enoughByWaiting && flow.steps == s.layer && f.joinsWave(c):
			flow.role = moveInWave
		default:
			flow.role = waitInWave
		}
	}
}

func (f *fieldBot) joinsWave(c cell) bool {
	return f.flows[c].steps == 1 || f.hasGrownFor(c, f.waveHold)
}
