package honeycomb

// A bestFront is the highest points among the queued fronts with a fresh history, in
// one row and rotation, and the columns that have these points. A front with fewer
// points need not be queued for these columns.
type bestFront struct {
	columns mask
	points  int32
}

// advance extends a front by every word that the front may spell.
func (r *router) advance(index int32) {
	f := r.fronts[index]
	completions := r.matcher.prefixes[f.prefix].shortcuts
	if f.parent < 0 && f.prefix != 0 {
		completions = r.matcher.prefixes[f.prefix].completions
	}
	startWords := r.startWords
	if r.workLeft <= 0 {
		completions = nil
		startWords = startWords[len(startWords)-fillers:]
	}
	r.tryWords(index, &f, f.columns, completions)
	columns := f.columns.without(r.settled[f.rotation])
	if columns.empty() {
		return
	}
	if f.history == freshHistory(int(f.rotation)) {
		r.settled[f.rotation] = r.settled[f.rotation].or(columns)
	}
	r.tryWords(index, &f, columns, startWords)
}

// tryWords follows each word, from the columns where no better front has already tried
// the word.
func (r *router) tryWords(index int32, f *front, columns mask, words []uint16) {
	r.workLeft -= len(words)
	for _, w := range words {
		done := &r.tried[int(w)*maxRotations+int(f.rotation)]
		if done.stamp != r.stamp {
			*done = triedColumns{stamp: r.stamp}
		}
		fresh := columns.without(done.columns)
		if fresh.empty() || !r.isWorthTrying(w, f.used) {
			continue
		}
		if path := r.cache.path(w, r.unit.period, int(f.rotation), int(f.y&1)); f.history&path.conflicts == 0 {
			done.columns = done.columns.or(fresh)
			r.workLeft -= len(path.steps)
			r.follow(index, f, fresh, w, path)
		}
	}
}

// follow records an arrival for the columns where the word locks the unit, and makes a
// new front of the other columns.
func (r *router) follow(index int32, f *front, from mask, w uint16, path *path) {
	here := r.layer(int(f.y))
	y := int(f.y) + path.end.y
	next := front{matchState: r.cache.readWord(f.matchState, w), parent: index, y: int16(y), word: w, rotation: uint8(path.end.rotation)}
	// useful has the columns at which the end of the word would improve on the known
	// fronts.
	useful := mask{}
	if path.complete && y <= r.lastTargetRow {
		useful = r.usefulColumns(&next, f)
	}
	// Most words stop here, when the unit is in the empty rows above the full cells.
	if here.rowsToTarget > path.end.y && r.matcher.words[w].slide == 0 && from.shifted(path.end.x).and(useful).empty() {
		return
	}
	next.columns = r.walk(index, f, from, w, path)
	if next.columns.empty() {
		return
	}

	next.history, _ = path.after(f.history)
	if slide := r.matcher.words[w].slide; slide != 0 {
		slidTo := &r.slidTo[(slide+1)/2][f.rotation]
		next.columns = from.slid(slide, here.fit[f.rotation].without(*slidTo))
		*slidTo = slidTo.or(next.columns)
		next.history, _ = path.after(next.history &^ path.conflicts)
	}
	next.columns = next.columns.and(useful)
	switch {
	case next.columns.empty():
	case next.y != f.y || next.points != f.points:
		r.enqueue(next)
	default:
		r.batch = append(r.batch, int32(len(r.fronts)))
		r.fronts = append(r.fronts, next)
	}
}

// usefulColumns returns the columns in which no known front is better than next.
func (r *router) usefulColumns(next, parent *front) mask {
	l := r.layer(int(next.y))
	switch best := &l.best[next.rotation]; {
	case len(r.matcher.prefixes[next.prefix].shortcuts) > 0:
	case next.y == parent.y && next.points == parent.points:
		return l.reach[next.rotation].without(r.settled[next.rotation])
	case next.y != parent.y && next.points <= best.points:
		return l.reach[next.rotation].without(best.columns)
	}
	return l.reach[next.rotation]
}

// walk moves the given columns along path, and returns the columns that reach the end
// without locking.
func (r *router) walk(index int32, f *front, columns mask, w uint16, path *path) mask {
	row := int(f.y) - r.state.falling.y
	rotation := int8(f.rotation)
	for i, step := range path.steps {
		fit := r.layers[row+int(step.down)].fit[step.rotation]
		if targets := columns.and(r.layers[row].targets[rotation]); !targets.empty() {
			if locking := targets.without(fit.step(-int(step.east))); !locking.empty() {
				spelled := r.matcher.readText(f.matchState, r.matcher.words[w].text[:i+1])
				r.recordArrival(locking, pose{y: r.state.falling.y + row, rotation: int(rotation)}, arrival{matchState: spelled, front: index, word: w, length: uint16(i + 1)})
			}
		}
		columns = columns.step(int(step.east)).and(fit)
		if columns.empty() {
			break
		}
		row += int(step.down)
		rotation = step.rotation
	}
	return columns
}
