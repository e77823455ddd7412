package honeycomb

// A path is the steps that a unit makes to spell a word, from one rotation, in an even
// or an odd row.
type path struct {
	// steps ends before the first step that would repeat a position. complete is then
	// false.
	steps    []step
	complete bool
	// end is the pose after the steps, relative to the starting row and column.
	end pose
	// conflicts has the history bits that forbid the path. ending is the history after the
	// path, starting from a fresh history.
	conflicts, ending history
}

// A step is how far one command moves the pivot, and the rotation after the command.
type step struct {
	down, east, rotation int8
	command              command
}

func newPath(text string, period, rotation, parity int) *path {
	p := &path{complete: true, ending: freshHistory(rotation)}
	at := pose{y: parity, rotation: rotation}
	for i := range len(text) {
		c := commandOf[text[i]]
		to := at.after(c, period)
		var ending history
		ending, p.complete = p.ending.after(c, to.rotation)
		if !p.complete {
			break
		}
		p.steps = append(p.steps, step{int8(to.y - at.y), int8(to.x - at.x), int8(to.rotation), c})
		at = to
		p.ending = ending
	}
	p.end = pose{at.y - parity, at.x, at.rotation}
	for bit := range historyBits {
		if _, allowed := p.after(1 << bit); !allowed {
			p.conflicts |= 1 << bit
		}
	}
	return p
}

// after returns the history after the path. It stops at the first step down, which
// resets the history.
func (p *path) after(h history) (_ history, allowed bool) {
	for _, s := range p.steps {
		if s.down > 0 {
			return p.ending, true
		}
		h, allowed = h.after(s.command, int(s.rotation))
		if !allowed {
			return h, false
		}
	}
	return h, true
}

// A wordCache caches the path and the matcher transition of each word. It belongs to
// one simulator, so it needs no lock.
type wordCache struct {
	*matcher
	// paths is indexed by period, then by word, rotation and row parity.
	paths [maxRotations + 1][]*path
	// transitions is a hash table, keyed by prefix and word.
	transitions []transition
}

// A transition is the effect of a whole word on the matcher.
type transition struct {
	from, word uint16
	valid      bool
	to         uint16
	points     int32
	completes  phraseSet
}

const transitionCacheSize = 1 << 12

func (b *wordCache) allocate(period int) {
	if b.paths[period] == nil {
		b.paths[period] = make([]*path, len(b.words)*maxRotations*2)
	}
	if b.transitions == nil {
		b.transitions = make([]transition, transitionCacheSize)
	}
}

func (b *wordCache) path(w uint16, period, rotation, parity int) *path {
	cached := &b.paths[period][(int(w)*maxRotations+rotation)*2+parity]
	if *cached == nil {
		*cached = newPath(b.words[w].text, period, rotation, parity)
	}
	return *cached
}

func (b *wordCache) readWord(from matchState, w uint16) matchState {
	r := &b.transitions[(uint(from.prefix)*331+uint(w))%transitionCacheSize]
	if !r.valid || r.from != from.prefix || r.word != w {
		all := b.readText(matchState{prefix: from.prefix}, b.words[w].text)
		*r = transition{from.prefix, w, true, all.prefix, all.points - firstUseBonus*int32(all.used.count()), all.used}
	}
	from.prefix = r.to
	from.points += r.points
	if r.completes&^from.used != 0 {
		from.points += firstUseBonus * int32((r.completes &^ from.used).count())
		from.used |= r.completes
	}
	return from
}
