package galaxy

// The contest gave no score, so this one is our own. It reads a state as the
// contest's program keeps it: [screen, the screen's state, battles, bonus keys].
// A state of another form has no keys and no progress.

// The screens. All from the map on come after the boot.
const (
	screenCounter = iota
	screenCalibration
	screenMap
	screenTicTacToe
	screenMemory
)

const (
	counterSteps = 4
	bootSteps    = 16
	mostProgress = 999
	// Any progress outweighs all clicks, and a key all progress.
	progressPoints = mostClicks + 1
	keyPoints      = (mostProgress + 1) * progressPoints
)

// A reading is what a state says by itself.
type reading struct {
	screen int64
	keys   int
	// booted is the steps of the boot that are passed. game is 1 for being in a
	// mini-game, and 1 more for each draw or pair that is found there.
	booted, game int
}

func readState(state *datum) (r reading) {
	screen := state.item(0)
	inner := state.item(1)
	keys := map[int64]bool{}
	if !screen.isNumber() || state.length() != 4 {
		return r
	}
	for key := range state.item(3).items() {
		if key.isNumber() {
			keys[key.number] = true
		}
	}
	r = reading{screen: screen.number, keys: len(keys), booted: bootSteps}
	step := 0
	if first := inner.item(0); first.isNumber() {
		step = int(max(-1, min(first.number, bootSteps)))
	}
	switch r.screen {
	case screenCounter:
		r.booted = min(step+1, counterSteps)
	case screenCalibration:
		r.booted = min(counterSteps+step, bootSteps-1)
	case screenTicTacToe:
		r.game = 1 + inner.item(2).length()
	case screenMemory:
		r.game = 1 + inner.item(4).length()/2
	}
	return r
}

// A tally is the standing of a game after some clicks.
type tally struct {
	reading
	clicks int
	// won has a bit for each mini-game that has given its key. Playing it again is no progress.
	won uint8
}

func (t tally) bit() uint8 {
	if t.game == 0 {
		return 0
	}
	return 1 << t.screen
}

// after returns the tally once a click has led to a state.
func (t tally) after(next reading) tally {
	if next.keys > t.keys {
		t.won |= t.bit()
	}
	return tally{next, t.clicks + 1, t.won}
}

func (t tally) progress() int {
	if t.won&t.bit() != 0 {
		return t.booted
	}
	return min(t.booted+t.game, mostProgress)
}

func (t tally) score() int64 {
	return int64(t.keys)*keyPoints + int64(t.progress())*progressPoints - int64(t.clicks)
}

// situation is a state less the record of what a mini-game has found, so states
// that differ only in that, or in its order, have the same.
func situation(state *datum, r reading) *datum {
	inner := state.item(1)
	switch {
	case r.game == 0:
		return state
	case r.screen == screenTicTacToe:
		return inner.item(1)
	}
	return inner.item(2)
}
