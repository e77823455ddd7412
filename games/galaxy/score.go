package galaxy

// The contest gave no score, so this project defines one. The score reads a state in
// the form that the contest's program uses: [screen, the screen's state, battles, bonus
// keys]. A state of another form has no keys and no progress.

// The screens. screenMap and the later screens come after the boot.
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
	maxProgress  = 999
	// One step of progress is worth more than all clicks, and one key more than all
	// progress.
	progressPoints = maxClicks + 1
	keyPoints      = (maxProgress + 1) * progressPoints
)

// A stateSummary is the progress that can be read from one state of the program.
type stateSummary struct {
	screen int64
	keys   int
	// bootStepsDone is how many steps of the boot are passed. miniGame is 0 outside a
	// mini-game, and otherwise 1 plus the draws or pairs found.
	bootStepsDone, miniGame int
}

func summarise(state *datum) (r stateSummary) {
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
	r = stateSummary{screen: screen.number, keys: len(keys), bootStepsDone: bootSteps}
	step := 0
	if first := inner.item(0); first.isNumber() {
		step = int(max(-1, min(first.number, bootSteps)))
	}
	switch r.screen {
	case screenCounter:
		r.bootStepsDone = min(step+1, counterSteps)
	case screenCalibration:
		r.bootStepsDone = min(counterSteps+step, bootSteps-1)
	case screenTicTacToe:
		r.miniGame = 1 + inner.item(2).length()
	case screenMemory:
		r.miniGame = 1 + inner.item(4).length()/2
	}
	return r
}

// A scoreState is everything that the score depends on, after some clicks.
type scoreState struct {
	stateSummary
	clicks int
	// won has a bit for each mini-game that has given its key. Playing such a game again is
	// not progress.
	won uint8
}

func (t scoreState) bit() uint8 {
	if t.miniGame == 0 {
		return 0
	}
	return 1 << t.screen
}

// after returns the scoreState once a click has led to a state.
func (t scoreState) after(next stateSummary) scoreState {
	if next.keys > t.keys {
		t.won |= t.bit()
	}
	return scoreState{next, t.clicks + 1, t.won}
}

func (t scoreState) progress() int {
	if t.won&t.bit() != 0 {
		return t.bootStepsDone
	}
	return min(t.bootStepsDone+t.miniGame, maxProgress)
}

func (t scoreState) score() int64 {
	return int64(t.keys)*keyPoints + int64(t.progress())*progressPoints - int64(t.clicks)
}

// withoutFinds returns a state without the list of what a mini-game has found. States
// that differ only in that list give the same result.
func withoutFinds(state *datum, r stateSummary) *datum {
	inner := state.item(1)
	switch {
	case r.miniGame == 0:
		return state
	case r.screen == screenTicTacToe:
		return inner.item(1)
	}
	return inner.item(2)
}
