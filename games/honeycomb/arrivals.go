package honeycomb

import "slices"

// arrivals are the router's results: for each placement and each aim, the best
// way to lock there with that unused phrase half spelled.
type arrivals struct {
	placements []pose
	// found has the aims of each placement that have an entry in best.
	found []uint64
	best  []arrival
}

// An arrival is a lock by the last of some characters of a word.
type arrival struct {
	spelling
	// merit adds to the points a part of what the stem may lead to.
	merit  int32
	front  int32
	word   uint16
	length uint16
}

func (r *router) expect(placements []pose) {
	size := len(placements) * (len(r.phrases) + 1)
	r.placements = placements
	r.best = slices.Grow(r.best[:0], size)[:size]
	r.found = append(r.found[:0], make([]uint64, len(placements))...)
}

func (r *router) arrival(placement, aim int) *arrival {
	return &r.best[placement*(len(r.phrases)+1)+aim]
}

// arrive notes a way to lock in some columns of a row and a turn.
func (r *router) arrive(columns mask, at pose, a arrival) {
	outlook := r.outlook(r.state.locked+1, a.stem)
	aim := outlook.aim(a.used)
	a.merit = a.points + int32(outlook.headStart)
	if aim > 0 {
		a.merit += int32(firstUseBonus / 2 * outlook.length / len(r.phrases[aim-1]))
	}
	for i, placement := range r.placements {
		if placement.y != at.y || placement.turn != at.turn || !columns.has(placement.x) {
			continue
		}
		if best := r.arrival(i, aim); r.found[i]>>aim&1 == 0 || a.merit > best.merit {
			*best, r.found[i] = a, r.found[i]|1<<aim
		}
	}
}

// commands spells out an arrival, or nothing if there is none.
func (r *router) commands(placement, aim int) string {
	if r.found[placement]>>aim&1 == 0 {
		return ""
	}
	a := r.arrival(placement, aim)
	text := r.speller.words[a.word].text[:a.length]
	x := r.placements[placement].x - r.drift(a.front, text[:len(text)-1])
	// They are gathered from the last to the first.
	pieces := []string{text}
	for f := r.fronts[a.front]; f.parent >= 0; f = r.fronts[f.parent] {
		word := r.speller.words[f.word]
		for once := true; once || word.slide != 0 && !r.fronts[f.parent].columns.has(x); once = false {
			x = x - r.drift(f.parent, word.text)
			pieces = append(pieces, word.text)
		}
	}
	var commands []byte
	for _, piece := range slices.Backward(pieces) {
		commands = append(commands, piece...)
	}
	return string(commands)
}

// drift is how many columns to the east some characters take a front.
func (r *router) drift(front int32, text string) int {
	at := pose{y: int(r.fronts[front].y)}
	for i := range len(text) {
		at = at.after(commandOf[text[i]], r.unit.period)
	}
	return at.x
}
