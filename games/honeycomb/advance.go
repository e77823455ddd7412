package honeycomb

// A leader is the best of the fronts with a fresh history that wait in some row
// and turn. No front that has less need be queued for its columns.
type leader struct {
	columns mask
	points  int32
}

// advance spells every word that a front may.
func (r *router) advance(index int32) {
	f := r.fronts[index]
	sequels := r.speller.stems[f.stem].shortcuts
	if f.parent < 0 && f.stem != 0 {
		sequels = r.speller.stems[f.stem].sequels
	}
	openings := r.openings
	if r.effort <= 0 {
		sequels = nil
		openings = openings[len(openings)-fillers:]
	}
	r.spell(index, &f, f.columns, sequels)
	columns := f.columns.without(r.settled[f.turn])
	if columns.empty() {
		return
	}
	if f.history == freshHistory(int(f.turn)) {
		r.settled[f.turn] = r.settled[f.turn].or(columns)
	}
	r.spell(index, &f, columns, openings)
}

// spell follows each word from those columns where no better front has.
func (r *router) spell(index int32, f *front, columns mask, words []uint16) {
	r.effort -= len(words)
	for _, w := range words {
		done := &r.spelled[int(w)*mostTurns+int(f.turn)]
		if done.stamp != r.stamp {
			*done = spelledFrom{stamp: r.stamp}
		}
		fresh := columns.without(done.columns)
		if fresh.empty() || !r.worthSpelling(w, f.used) {
			continue
		}
		if path := r.book.path(w, r.unit.period, int(f.turn), int(f.y&1)); f.history&path.clashes == 0 {
			done.columns = done.columns.or(fresh)
			r.effort = r.effort - len(path.steps)
			r.follow(index, f, fresh, w, path)
		}
	}
}

// follow notes where a word locks the unit, and makes a front of where it does not.
func (r *router) follow(index int32, f *front, from mask, w uint16, path *path) {
	here := r.layer(int(f.y))
	y := int(f.y) + path.end.y
	next := front{spelling: r.book.readWord(f.spelling, w), parent: index, y: int16(y), word: w, turn: uint8(path.end.turn)}
	// useful are the columns at which the word's end would be news.
	useful := mask{}
	if path.whole && y <= r.deepest {
		useful = r.useful(&next, f)
	}
	// Most words, in the open air above the stack, go no further than this.
	if here.toWanted > path.end.y && r.speller.words[w].slide == 0 && from.shifted(path.end.x).and(useful).empty() {
		return
	}
	next.columns = r.walk(index, f, from, w, path)
	if next.columns.empty() {
		return
	}

	next.history, _ = path.after(f.history)
	if slide := r.speller.words[w].slide; slide != 0 {
		slidTo := &r.slidTo[(slide+1)/2][f.turn]
		next.columns = from.slid(slide, here.fit[f.turn].without(*slidTo))
		*slidTo = slidTo.or(next.columns)
		next.history, _ = path.after(next.history &^ path.clashes)
	}
	next.columns = next.columns.and(useful)
	switch {
	case next.columns.empty():
	case next.y != f.y || next.points != f.points:
		r.wait(next)
	default:
		r.level = append(r.level, int32(len(r.fronts)))
		r.fronts = append(r.fronts, next)
	}
}

// useful returns the columns in which nothing is yet known to beat a front.
func (r *router) useful(next, parent *front) mask {
	l := r.layer(int(next.y))
	switch lead := &l.leads[next.turn]; {
	case len(r.speller.stems[next.stem].shortcuts) > 0:
	case next.y == parent.y && next.points == parent.points:
		return l.reach[next.turn].without(r.settled[next.turn])
	case next.y != parent.y && next.points <= lead.points:
		return l.reach[next.turn].without(lead.columns)
	}
	return l.reach[next.turn]
}

// walk takes some columns along a path, and returns those that reach its end.
func (r *router) walk(index int32, f *front, columns mask, w uint16, path *path) mask {
	row := int(f.y) - r.state.falling.y
	turn := int8(f.turn)
	for i, step := range path.steps {
		fit := r.layers[row+int(step.down)].fit[step.turn]
		if wanted := columns.and(r.layers[row].wanted[turn]); !wanted.empty() {
			if locking := wanted.without(fit.step(-int(step.east))); !locking.empty() {
				spelled := r.speller.readText(f.spelling, r.speller.words[w].text[:i+1])
				r.arrive(locking, pose{y: r.state.falling.y + row, turn: int(turn)}, arrival{spelling: spelled, front: index, word: w, length: uint16(i + 1)})
			}
		}
		columns = columns.step(int(step.east)).and(fit)
		if columns.empty() {
			break
		}
		row = row + int(step.down)
		turn = step.turn
	}
	return columns
}
