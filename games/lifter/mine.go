package lifter

// A cell is the content of one place, stored as its character in a map file.
type cell byte

const (
	empty  cell = ' '
	earth  cell = '.'
	lambda cell = '\\'
	razor  cell = '!'
	rock   cell = '*'
	horock cell = '@'
	wall   cell = '#'
	beard  cell = 'W'
	robot  cell = 'R'
	// lift is both the open and the closed lift. The count of collected lambdas decides
	// which.
	lift cell = 'L'

	firstTrampoline         cell = 'A'
	lastTrampoline          cell = 'I'
	firstTarget, lastTarget cell = '1', '9'
)

func (c cell) isRock() bool { return c == rock || c == horock }

// isItem reports whether the robot can pick the cell up.
func (c cell) isItem() bool       { return c == lambda || c == razor }
func (c cell) isFixed() bool      { return c == wall || c == lift }
func (c cell) isTrampoline() bool { return firstTrampoline <= c && c <= lastTrampoline }
func (c cell) isTarget() bool     { return firstTarget <= c && c <= lastTarget }

// isValid reports whether a map may hold the character.
func (c cell) isValid() bool {
	switch c {
	case empty, earth, lambda, razor, rock, horock, wall, beard, robot, lift:
		return true
	}
	return c.isTrampoline() || c.isTarget()
}

// A place is the index of a cell in a grid. A grid has a border of walls, so that every
// cell of the mine has eight neighbours. The bottom row comes first, so that an update
// visits places in ascending order.
type place int32

// A mine is a parsed map. It never changes.
type mine struct {
	width, height int
	// up is the distance from a place to the one above it.
	up    place
	cells []cell
	robot place
	// lift is where one of the lifts is, or 0 if there is none.
	lift place
	// lambdas is how many lambdas open the lift, horocks included.
	lambdas, horocks int
	// jumps has an entry for each trampoline in the grid.
	jumps map[cell]jump

	water      int // rows under water at the start
	flooding   int // turns between rises of the water; 0 is never
	waterproof int // wet turns in a row that the robot survives
	growth     int // turns between spreads of the beards; 0 is never
	razors     int // in hand at the start

	warnings []string
}

// A jump is what stepping on a trampoline does.
type jump struct {
	target place
	// trampolines are all the trampolines that lead to target. One jump removes them all.
	trampolines []place
}

// at returns the place of column x in row y. The bottom left cell is (1, 1).
func (m *mine) at(x, y int) place { return place(y)*m.up + place(x) }

// maxTurns is the cap on the length of a route.
func (m *mine) maxTurns() int { return m.width * m.height }

// around returns the distances from a place to its eight neighbours.
func (m *mine) around() [8]place {
	return [8]place{-m.up - 1, -m.up, -m.up + 1, -1, 1, m.up - 1, m.up, m.up + 1}
}

// An outcome is how a game ended.
type outcome uint8

const (
	playing outcome = iota
	aborted
	won
	crushed
	drowned
)

func (o outcome) String() string {
	return [...]string{playing: "playing", aborted: "aborted", won: "won", crushed: "crushed", drowned: "drowned"}[o]
}
