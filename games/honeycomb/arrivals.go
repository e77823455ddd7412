package honeycomb

import "slices"

// arrivals are the router's results: for each placement and each goal phrase, the best
// way to lock there. A goal phrase is an unused phrase that is partly spelled when the
// unit locks.
type arrivals struct {
	placements []pose
	// found has, for each placement, a bit for each goal phrase that has an entry in best.
	found []uint64
	best  []arrival
}

// An arrival is a way to lock: from a front, by the first length characters of a word.
type arrival struct {
	matchState
	// value is the points, plus an estimate of what the partly spelled phrase will earn.
	value  int32
	front  int32
	word   uint16
	length uint16
}

func (r *router) resetArrivals(placements []pose) {
	size := len(placements) * (len(r.phrases) + 1)
	r.placements = placements
	r.best = slices.Grow(r.best[:0], size)[:size]
	r.found = append(r.found[:0], make([]uint64, len(placements))...)
}

func (r *router) arrival(placement, goalPhrase int) *arrival {
	return &r.best[placement*(len(r.phrases)+1)+goalPhrase]
}

// recordArrival keeps a for each requested placement in the given columns, row and
// rotation, if a is the best arrival there so far.
func (r *router) recordArrival(columns mask, at pose, a arrival) {
	prefixValue := r.prefixValue(r.state.locked+1, a.prefix)
	goalPhrase := prefixValue.goalPhrase(a.used)
	a.value = a.points + int32(prefixValue.headStart)
	if goalPhrase > 0 {
		a.value += int32(firstUseBonus / 2 * prefixValue.length / len(r.phrases[goalPhrase-1]))
	}
	for i, placement := range r.placements {
		if placement.y != at.y || placement.rotation != at.rotation || !columns.has(placement.x) {
			continue
		}
		if best := r.arrival(i, goalPhrase); r.found[i]>>goalPhrase&1 == 0 || a.value > best.value {
			*best = a
			r.found[i] |= 1 << goalPhrase
		}
	}
}

// commands returns the commands of an arrival, or "" if there is no such arrival.
func (r *router) commands(placement, goalPhrase int) string {
	if r.found[placement]>>goalPhrase&1 == 0 {
		return ""
	}
	a := r.arrival(placement, goalPhrase)
	text := r.matcher.words[a.word].text[:a.length]
	x := r.placements[placement].x - r.columnShift(a.front, text[:len(text)-1])
	// Collect the words from the last to the first.
	pieces := []string{text}
	for f := r.fronts[a.front]; f.parent >= 0; f = r.fronts[f.parent] {
		word := r.matcher.words[f.word]
		for once := true; once || word.slide != 0 && !r.fronts[f.parent].columns.has(x); once = false {
			x -= r.columnShift(f.parent, word.text)
			pieces = append(pieces, word.text)
		}
	}
	var commands []byte
	for _, piece := range slices.Backward(pieces) {
		commands = append(commands, piece...)
	}
	return string(commands)
}

// columnShift returns how many columns to the east text moves a front.
func (r *router) columnShift(front int32, text string) int {
	at := pose{y: int(r.fronts[front].y)}
	for i := range len(text) {
		at = at.after(commandOf[text[i]], r.unit.period)
	}
	return at.x
}
