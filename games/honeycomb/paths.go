package honeycomb

// A path is a word as a unit spells it from one turn, in an even or an odd row.
type path struct {
	// steps stop short of any that would repeat a position. The path is then not whole.
	steps []step
	whole bool
	// end is where they lead, from row 0 and column 0.
	end pose
	// clashes has the bits of a history that rule the path out, and ending is
	// what it leaves of a fresh one.
	clashes, ending history
}

// A step is how far one command moves the pivot, and the turn that it leaves.
type step struct {
	down, east, turn int8
	command          command
}

func newPath(text string, period, turn, parity int) *path {
	p := &path{whole: true, ending: freshHistory(turn)}
	at := pose{y: parity, turn: turn}
	for i := range len(text) {
		c := commandOf[text[i]]
		to := at.after(c, period)
		var ending history
		ending, p.whole = p.ending.after(c, to.turn)
		if !p.whole {
			break
		}
		p.steps = append(p.steps, step{int8(to.y - at.y), int8(to.x - at.x), int8(to.turn), c})
		at = to
		p.ending = ending
	}
	p.end = pose{at.y - parity, at.x, at.turn}
	for bit := range historyBits {
		if _, allowed := p.after(1 << bit); !allowed {
			p.clashes |= 1 << bit
		}
	}
	return p
}

// after follows a history along the path, as far as it matters.
func (p *path) after(h history) (_ history, allowed bool) {
	for _, s := range p.steps {
		if s.down > 0 {
			return p.ending, true
		}
		h, allowed = h.after(s.command, int(s.turn))
		if !allowed {
			return h, false
		}
	}
	return h, true
}

// A phrasebook works out paths, and what words spell, when they are first needed.
// It is not shared, so it needs no lock.
type phrasebook struct {
	*speller
	// paths are by period, then by word, turn and parity.
	paths [mostTurns + 1][]*path
	// readings is a cache, by stem and word.
	readings []reading
}

// A reading is what a word does to the automaton.
type reading struct {
	from, word uint16
	known      bool
	to         uint16
	points     int32
	completes  phraseSet
}

const cachedReadings = 1 << 12

func (b *phrasebook) open(period int) {
	if b.paths[period] == nil {
		b.paths[period] = make([]*path, len(b.words)*mostTurns*2)
	}
	if b.readings == nil {
		b.readings = make([]reading, cachedReadings)
	}
}

func (b *phrasebook) path(w uint16, period, turn, parity int) *path {
	known := &b.paths[period][(int(w)*mostTurns+turn)*2+parity]
	if *known == nil {
		*known = newPath(b.words[w].text, period, turn, parity)
	}
	return *known
}

func (b *phrasebook) readWord(from spelling, w uint16) spelling {
	r := &b.readings[(uint(from.stem)*331+uint(w))%cachedReadings]
	if !r.known || r.from != from.stem || r.word != w {
		all := b.readText(spelling{stem: from.stem}, b.words[w].text)
		*r = reading{from.stem, w, true, all.stem, all.points - firstUseBonus*int32(all.used.count()), all.used}
	}
	from.stem = r.to
	from.points = from.points + r.points
	if r.completes&^from.used != 0 {
		from.points += firstUseBonus * int32((r.completes &^ from.used).count())
		from.used |= r.completes
	}
	return from
}
