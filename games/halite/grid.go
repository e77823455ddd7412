package halite

// A cell is the index of a square of the map, counted row by row from the top left.
type cell = uint16

// An order is what a piece is told to do. A code above west keeps the piece in
// place without production.
type order uint8

const (
	still order = iota
	north
	east
	south
	west
)

// reversed returns the opposite direction. Do not call it on still.
func (o order) reversed() order { return (o+1)%4 + 1 }

const (
	// maxSide keeps a cell within 16 bits.
	maxSide = 255
	// maxStrength is the cap on a piece.
	maxStrength = 255
)

// A grid is the shape of a map, which wraps on both axes. It never changes.
type grid struct {
	width, height int
	// around has, for each cell, the cell to which each order leads.
	around [][5]cell
}

func newGrid(width, height int) grid {
	g := grid{width, height, make([][5]cell, width*height)}
	for y := range height {
		for x := range width {
			g.around[y*width+x] = [5]cell{g.at(x, y), g.at(x, y-1), g.at(x+1, y), g.at(x, y+1), g.at(x-1, y)}
		}
	}
	return g
}

// at wraps coordinates that are less than a whole map outside it.
func (g *grid) at(x, y int) cell {
	return cell(wrap(y, g.height)*g.width + wrap(x, g.width))
}

func wrap(coordinate, side int) int {
	switch {
	case coordinate < 0:
		return coordinate + side
	case coordinate >= side:
		return coordinate - side
	}
	return coordinate
}

func (g *grid) xy(c cell) (x, y int) { return int(c) % g.width, int(c) / g.width }

func (g *grid) size() int { return len(g.around) }

func (g *grid) neighbours(c cell) []cell { return g.around[c][north:] }
