package halite

import (
	"math"
	"slices"
)

// minMapSide is the smallest side that works for every number of players.
const minMapSide = 12

// A layout is how copies of one tile, one for each player, make up a map.
type layout struct {
	horizontal            bool
	rows, columns         int
	tileWidth, tileHeight int
	// shift is how far each column of tiles moves north or, unless horizontal, each row west.
	shift int
}

// generate makes the official engine's map for a seed. The map may be smaller than
// width by height.
func generate(width, height, players int, seed uint32) *world {
	rng := newMersenneTwister(seed)
	l := newLayout(width, height, players, rng.below(2) == 1)
	productionTile := region(rng, l.tileWidth, l.tileHeight)
	strengthTile := region(rng, l.tileWidth, l.tileHeight)
	w := &world{grid: newGrid(l.columns*l.tileWidth, l.rows*l.tileHeight), players: players}
	switch {
	case players == maxPlayers:
	case l.horizontal:
		l.shift = rng.below(l.columns) * (w.height / l.columns)
	default:
		l.shift = rng.below(l.rows) * (w.width / l.rows)
	}

	production := l.spread(&w.grid, productionTile)
	strength := l.spread(&w.grid, strengthTile)
	w.production = scaled(production, 6+rng.below(10))
	w.sites = make([]site, w.size())
	for c, s := range scaled(strength, 150+rng.below(106)) {
		w.sites[c].strength = s
	}
	for seat := range players {
		start := l.place(&w.grid, seat, l.tileWidth/2, l.tileHeight/2)
		w.sites[start].owner = tag(seat + 1)
		w.production[start] = max(1, w.production[start])
	}
	return w
}

func newLayout(width, height, players int, horizontal bool) layout {
	fewer := int(math.Sqrt(float64(players)))
	for players%fewer != 0 {
		fewer--
	}
	more := players / fewer
	if horizontal {
		return layout{horizontal: true, rows: fewer, columns: more, tileWidth: width / more, tileHeight: height / fewer / players * players}
	}
	return layout{rows: more, columns: fewer, tileWidth: width / fewer / players * players, tileHeight: height / more}
}

// place returns the cell for the point (x, y) in the seat's copy of the tile.
func (l layout) place(g *grid, seat, x, y int) cell {
	row := seat / l.columns
	column := seat % l.columns
	if l.rows%2 == 0 && row%2 == 1 {
		y = l.tileHeight - 1 - y
	}
	if l.columns%2 == 0 && column%2 == 1 {
		x = l.tileWidth - 1 - x
	}
	x += column * l.tileWidth
	y += row * l.tileHeight
	if l.horizontal {
		return g.at(x, y-column*l.shift%g.height)
	}
	return g.at(x-row*l.shift%g.width, y)
}

// spread covers the map with copies of tile, and blurs the edges between the copies.
func (l layout) spread(g *grid, tile []float64) []float64 {
	values := make([]float64, g.size())
	for seat := range l.rows * l.columns {
		for i, value := range tile {
			values[l.place(g, seat, i%l.tileWidth, i/l.tileWidth)] = value
		}
	}
	for range int(2*math.Sqrt(float64(g.size()))/10) + 1 {
		values = blurred(g, values, 0.66667)
	}
	return values
}

// region returns a rectangle of random values, row by row.
func region(rng *mersenneTwister, width, height int) []float64 {
	factor := drawFactor(rng)
	values := regionParts(rng, width, height)
	for i := range values {
		values[i] *= factor
	}
	return values
}

func drawFactor(rng *mersenneTwister) float64 {
	unit := rng.fraction()
	return unit * math.Sqrt(unit)
}

// regionParts is like region, but leaves out the region's own factor, which the caller
// blurs first.
func regionParts(rng *mersenneTwister, width, height int) []float64 {
	if width*height == 1 {
		return []float64{1}
	}
	cuts := newGrid(min(4, width), min(4, height))
	factors := make([]float64, cuts.size())
	parts := make([][]float64, cuts.size())
	for i := range parts {
		_, partWidth := quarter(width, i%cuts.width)
		_, partHeight := quarter(height, i/cuts.width)
		factors[i] = drawFactor(rng)
		parts[i] = regionParts(rng, partWidth, partHeight)
	}
	values := make([]float64, width*height)
	for i, factor := range blurred(&cuts, factors, 0.75) {
		left, partWidth := quarter(width, i%cuts.width)
		top, _ := quarter(height, i/cuts.width)
		for j, value := range parts[i] {
			values[(top+j/partWidth)*width+left+j%partWidth] = value * factor
		}
	}
	return values
}

// quarter returns one of four near-equal parts of a side, the larger ones first.
func quarter(side, part int) (start, length int) {
	start = part*(side/4) + min(part, side%4)
	length = side / 4
	if part < side%4 {
		length++
	}
	return start, length
}

func blurred(g *grid, values []float64, own float64) []float64 {
	result := make([]float64, len(values))
	other := (1 - own) / 4
	for c, around := range g.around {
		// The conversions prevent fused multiply-add, which would round differently on some
		// processors.
		result[c] = float64(own * values[c])
		for _, o := range [...]order{north, south, west, east} {
			result[c] += float64(other * values[around[o]])
		}
	}
	return result
}

// scaled scales values so that the largest equals top.
func scaled(values []float64, top int) []uint8 {
	result := make([]uint8, len(values))
	largest := slices.Max(values)
	for i, value := range values {
		result[i] = uint8(math.Round(value / largest * float64(top)))
	}
	return result
}
