package lifter

import (
	"bytes"
	"slices"
)

// An oracle is the rules read literally: it scans the whole mine on every turn,
// from an old grid into a new one. Both real simulators are held to it.
type oracle struct {
	mine *mine
	// rows[y-1][x-1] is the cell (x, y). An open lift is an O.
	rows      [][]byte
	x, y      int
	turn      int
	collected int
	razors    int
	wet       int
	rockMoved bool
	// ending is empty while the game goes on.
	ending string
}

func newOracle(m *mine) *oracle {
	o := &oracle{mine: m, razors: m.razors}
	for y := 1; y <= m.height; y++ {
		row := make([]byte, m.width)
		for x := 1; x <= m.width; x++ {
			row[x-1] = byte(m.cells[m.at(x, y)])
			if row[x-1] == 'R' {
				o.x = x
				o.y = y
			}
		}
		o.rockMoved = o.rockMoved || bytes.ContainsAny(row, "*@")
		o.rows = append(o.rows, row)
	}
	return o
}

func (o *oracle) clone() *oracle {
	trackedState := *o
	trackedState.rows = slices.Clone(o.rows)
	for y, row := range o.rows {
		trackedState.rows[y] = slices.Clone(row)
	}
	return &trackedState
}

func (o *oracle) get(x, y int) byte {
	if x < 1 || x > o.mine.width || y < 1 || y > o.mine.height {
		return '#'
	}
	return o.rows[y-1][x-1]
}

func (o *oracle) put(x, y int, c byte) { o.rows[y-1][x-1] = c }

func (o *oracle) score() int64 {
	perLambda := map[string]int{"": 50, "aborted": 50, "won": 75, "crushed": 25, "drowned": 25}
	return int64(perLambda[o.ending]*o.collected - o.turn)
}

func (o *oracle) play(command byte) {
	o.turn++
	switch command {
	case 'L':
		o.step(-1, 0)
	case 'R':
		o.step(1, 0)
	case 'U':
		o.step(0, 1)
	case 'D':
		o.step(0, -1)
	case 'S':
		o.shave()
	}
	if o.ending == "won" {
		return
	}
	o.update()
	level := o.mine.water
	if o.mine.flooding != 0 {
		level += (o.turn - 1) / o.mine.flooding
	}
	o.wet++
	if o.y > level {
		o.wet = 0
	}
	if o.ending == "" && o.wet > o.mine.waterproof {
		o.ending = "drowned"
	}
	if o.ending == "" && o.turn == o.mine.width*o.mine.height {
		o.ending = "aborted"
	}
}

func (o *oracle) step(dx, dy int) {
	x, y := o.x+dx, o.y+dy
	switch c := o.get(x, y); {
	case c == ' ' || c == '.':
	case c == '\\':
		o.collected++
	case c == '!':
		o.razors++
	case c == 'O':
		o.ending = "won"
	case (c == '*' || c == '@') && dy == 0 && o.get(x+dx, y) == ' ':
		o.put(x+dx, y, c)
	case 'A' <= c && c <= 'I':
		target := o.mine.jumps[cell(c)].target
		for _, row := range o.rows {
			for i, other := range row {
				if 'A' <= other && other <= 'I' && o.mine.jumps[cell(other)].target == target {
					row[i] = ' '
				}
			}
		}
		x = int(target % o.mine.up)
		y = int(target / o.mine.up)
	default:
		return
	}
	o.put(o.x, o.y, ' ')
	o.put(x, y, 'R')
	o.x = x
	o.y = y
}

func (o *oracle) shave() {
	if o.razors > 0 {
		o.razors--
		o.replaceAround(o, o.x, o.y, 'W', ' ')
	}
}

// replaceAround writes to wherever a neighbour of (x, y) is from in old.
func (o *oracle) replaceAround(old *oracle, x, y int, from, to byte) {
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if old.get(x+dx, y+dy) == from {
				o.put(x+dx, y+dy, to)
			}
		}
	}
}

func (o *oracle) update() {
	old := o.clone()
	o.rockMoved = false
	for y := 1; y <= o.mine.height; y++ {
		for x := 1; x <= o.mine.width; x++ {
			switch old.get(x, y) {
			case '*', '@':
				o.updateRock(old, x, y)
			case 'W':
				if o.mine.growth != 0 && o.turn%o.mine.growth == 0 {
					o.replaceAround(old, x, y, ' ', 'W')
				}
			case 'L':
				if o.collected == o.mine.lambdas {
					o.put(x, y, 'O')
				}
			}
		}
	}
}

func (o *oracle) updateRock(old *oracle, x, y int) {
	below := old.get(x, y-1)
	onRock := below == '*' || below == '@'
	toX := x
	switch {
	case below == ' ':
	case (onRock || below == '\\') && old.get(x+1, y) == ' ' && old.get(x+1, y-1) == ' ':
		toX++
	case onRock && old.get(x-1, y) == ' ' && old.get(x-1, y-1) == ' ':
		toX--
	default:
		return
	}
	c := old.get(x, y)
	if c == '@' && old.get(toX, y-2) != ' ' {
		c = '\\'
	}
	o.put(x, y, ' ')
	o.put(toX, y-1, c)
	o.rockMoved = true
	if toX == o.x && y-1 == o.y+1 {
		o.ending = "crushed"
	}
}

// picture is the grid in the form of drawGrid.
func (o *oracle) picture() string {
	rows := slices.Clone(o.rows)
	slices.Reverse(rows)
	return string(bytes.Join(rows, newline))
}
