package screen

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// A camera decides which part of a board is in sight, and how large.
type camera struct {
	canvas
	board *board
	zoom  zoom
	// zoomedByUser is set once the user has zoomed, and scrolledAway while the user has scrolled
	// away from the focus.
	zoomedByUser, scrolledAway bool
	// hasCells is false for a game of shapes alone.
	hasCells bool
}

func (c *camera) fits(z zoom) bool {
	width, height := c.board.extent(z)
	return width <= c.width && height <= c.height
}

// next is the zoom one step in or out. Only square cells can be narrow.
func (c *camera) next(z, step zoom) zoom {
	z += step
	if z == zoomNarrow && (c.board.Hexagonal || !c.hasCells) {
		z += step
	}
	return z
}

func (c *camera) closest() zoom {
	if c.hasCells {
		return zoomLarge
	}
	return zoomLarge + 3
}

// whole is the closest zoom, up to a limit, that shows all of the board.
func (c *camera) whole(limit zoom) zoom {
	const farthest = -24
	for !c.fits(limit) && limit > farthest {
		limit = c.next(limit, -1)
	}
	return limit
}

// defaultZoom keeps every glyph legible, and cells square if that hides no columns.
func (c *camera) defaultZoom() zoom {
	switch width, _ := c.board.extent(zoomSquare); {
	case !c.hasCells:
		return c.whole(c.closest())
	case width <= c.width || c.board.Hexagonal:
		return zoomSquare
	}
	return zoomNarrow
}

// zoomBy reports whether there was a step to take.
func (c *camera) zoomBy(step zoom) bool {
	z := c.next(c.zoom, step)
	if z > c.closest() || step < 0 && z < min(c.defaultZoom(), c.whole(zoomSquare)) {
		return false
	}
	c.setZoom(z)
	c.zoomedByUser = true
	return true
}

// toggleWhole switches between the default zoom and the one that fills the window, and reports
// whether they differ.
func (c *camera) toggleWhole() bool {
	before := c.zoom
	c.zoomedByUser = c.zoom == c.defaultZoom()
	if c.zoomedByUser {
		c.setZoom(c.whole(c.closest()))
	} else {
		c.setZoom(c.defaultZoom())
	}
	c.zoomedByUser = c.zoomedByUser && c.zoom != before
	return c.zoom != before
}

// setZoom keeps the middle of the window where it is.
func (c *camera) setZoom(z zoom) {
	oldColumns, oldRows := c.zoom.size()
	columns, rows := z.size()
	c.left = int(math.Round(float64(c.left+c.width/2)*columns/oldColumns)) - c.width/2
	c.top = int(math.Round(float64(c.top+c.height/2)*rows/oldRows)) - c.height/2
	c.zoom = z
}

// scroll reports whether anything is out of sight.
func (c *camera) scroll(columns, rows int) bool {
	if c.fits(c.zoom) {
		return false
	}
	c.left += columns
	c.top += rows
	c.scrolledAway = true
	return true
}

// aim sets the zoom and the place for a window's size and a frame.
func (c *camera) aim(width, height int, frame *games.Frame) {
	c.width = width
	c.height = height
	c.hasCells = c.board.hasCells(frame)
	if !c.zoomedByUser {
		c.setZoom(c.defaultZoom())
	}
	if !c.scrolledAway {
		column, row := c.board.locate(c.zoom, frame.Focus)
		c.left = follow(c.left, width, column)
		c.top = follow(c.top, height, row)
	}
	columns, rows := c.board.extent(c.zoom)
	c.left = confine(c.left, width, columns)
	c.top = confine(c.top, height, rows)
}

// follow scrolls as little as keeps the focus in the middle half of the window.
// After a leap out of sight it centres the focus.
func follow(first, size, focus int) int {
	if focus < first || focus >= first+size {
		return focus - size/2
	}
	margin := size / 4
	return min(max(first, focus+margin+1-size), focus-margin)
}

// confine centres a board that fits, and otherwise shows nothing beyond its edges.
func confine(first, size, extent int) int {
	if extent <= size {
		return (extent - size) / 2
	}
	return max(0, min(first, extent-size))
}

// beyond has an arrow for each side on which the board goes on out of sight.
func (c *camera) beyond() (arrows string) {
	columns, rows := c.board.extent(c.zoom)
	for i, hidden := range []bool{c.left > 0, c.top > 0, c.top+c.height < rows, c.left+c.width < columns} {
		if hidden {
			arrows += []string{"←", "↑", "↓", "→"}[i]
		}
	}
	return arrows
}
