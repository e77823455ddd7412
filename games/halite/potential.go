package halite

import "slices"

const (
	// unit is a potential of 1. Whole numbers are faster than floats, and the same on every processor.
	unit = 1 << 10
	// barred is the potential of a cell that no piece should enter.
	barred = 1 << 30
)

func fixed(value float64) int { return int(value * unit) }

// A flow is a piece's way to its target, which is a neutral cell.
type flow struct {
	target cell
	steps  uint16
	way    order
	cue    cue
}

// A cue is a piece's part in a timed capture.
type cue uint8

const (
	free cue = iota
	wait
	launch
)

// rateNeutrals gives each neutral cell the turns in which it would repay its capture.
func (f *field) rateNeutrals() {
	for c := range f.potential {
		f.potential[c] = barred
	}
	final := f.within(f.finalTurns)
	extra := fixed(f.captureCost)
	might := f.siege * float64(f.totals[f.me].strength)
	if f.survivors() > 2 {
		might *= 1 - f.restraint
	}
	for _, c := range f.neutrals {
		var own int
		switch strength := f.strength(c); {
		case f.terrain[c] == front:
			own = fixed(f.enemyWeight) * int(f.foes[c])
		case f.terrain[c] == wall && !final && might <= float64(f.rival(c).strength):
			own = barred
		case strength == 0:
			own = fixed(f.emptyCost)
		case final:
			own = strength * unit / 4
		case f.caution > 0 && f.touches(c, mine) && f.strengthNear(c, f.caution).losing():
			own = barred
		default:
			// A barren cell counts as producing a quarter, since it is still territory.
			own = int(uint32(4*(strength*unit+extra)) / uint32(max(1, 4*f.yield(c))))
		}
		f.own[c], f.potential[c] = int32(own), int32(own)
	}
}

// blend lowers each neutral cell towards its lowest neighbour, so that the way to
// a rich region looks good too. Sweeps to and fro reach the same potentials as a
// lowest-first search, and sooner. They stop once no cell moves by a visible amount.
func (f *field) blend() {
	const visible = unit / 8
	keep := fixed(1 - f.alpha)
	potential := f.potential
	own := f.own
	around := f.around
	open := f.settled[:0]
	for _, c := range f.neutrals {
		if own[c] != barred {
			open = append(open, c)
		}
	}
	for largest := visible; largest >= visible; slices.Reverse(open) {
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

// spreadInwards gives each piece its potential and its flow, lowest first.
func (f *field) spreadInwards() {
	square := fixed(f.distanceCost)
	step := fixed(f.stepCost)
	potential := f.potential
	f.settled = f.settled[:0]
	for _, c := range f.pieces {
		f.flows[c] = flow{}
		lowest := int32(barred)
		for o := north; o <= west; o++ {
			if n := f.around[c][o]; f.terrain[n] != mine && potential[n] < lowest {
				lowest = potential[n]
				f.flows[c] = flow{target: n, steps: 1, way: o}
			}
		}
		if lowest != barred {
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
				potential[n], f.flows[n] = next, flow{target: from.target, steps: from.steps + 1, way: o.reversed()}
				f.queue.push(int64(next), n)
			}
		}
	}
}

// A siege counts what a target's pieces could bring to it, from the nearest layer outwards.
type siege struct {
	strength, production int32
	// layer is the farthest so far, and last the last piece that is needed, in settled.
	layer, last uint16
	// met means that the pieces so far suffice, and ripening that they do so by waiting.
	met, ripening bool
}

// timeCaptures finds the nearest layers that can take each target. The outermost
// of them sets out, and the others grow until the wave reaches them.
func (f *field) timeCaptures() {
	for _, c := range f.settled {
		f.sieges[f.flows[c].target] = siege{}
	}
	for i, c := range f.settled {
		flow := f.flows[c]
		s := &f.sieges[flow.target]
		need := int32(f.strength(flow.target))
		if s.met || need == 0 {
			continue
		}
		if flow.steps > s.layer {
			s.strength = s.strength + s.production
			s.layer = flow.steps
			s.ripening = s.strength > need
			if s.ripening {
				s.met = true
				continue
			}
		}
		if f.joinsWave(c) {
			s.strength += int32(f.strength(c))
		}
		s.production += int32(f.yield(c))
		s.last = uint16(i)
		s.met = s.strength > need
	}
	for i, c := range f.settled {
		flow := &f.flows[c]
		switch s := &f.sieges[flow.target]; {
		case s.layer == 0 || i > int(s.last):
		case s.met && !s.ripening && flow.steps == s.layer && f.joinsWave(c):
			flow.cue = launch
		default:
			flow.cue = wait
		}
	}
}

func (f *field) joinsWave(c cell) bool { return f.flows[c].steps == 1 || f.holds(c, f.waveHold) }
