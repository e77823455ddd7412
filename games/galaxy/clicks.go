package galaxy

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A click is both a move and an input: x and y, of 16 bits each.
type click uint32

const (
	// offScreen is the top left corner of the clickable range, far from any image.
	offScreen click = 1<<31 | 1<<15
	maxClicks       = 9999
)

// clickOn returns ok = false if the point does not fit in 16 bits for each axis.
func clickOn(p point) (c click, ok bool) {
	c = click(uint16(p.x))<<16 | click(uint16(p.y))
	return c, c.point() == p
}

func (c click) point() point { return point{int64(int16(c >> 16)), int64(int16(c))} }

func (c click) String() string { return fmt.Sprintf("%d %d", c.point().x, c.point().y) }

func writeClicks[Click ~uint32](clicks []Click) []byte {
	answer := []byte{}
	for _, c := range clicks {
		answer = fmt.Appendln(answer, click(c))
	}
	return answer
}

// readClicks returns, after an error, the clicks before the error too.
func readClicks[Click ~uint32](answer []byte) (clicks []Click, err error) {
	number := 0
	for line := range strings.Lines(string(games.PlainText(answer))) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		c, ok := parseClick(line)
		switch {
		case !ok:
			return clicks, games.Invalid("line %d: a click is x and y, whole numbers from %d to %d, not %.40q", number, math.MinInt16, math.MaxInt16, line)
		case len(clicks) == maxClicks:
			return clicks, games.Invalid("line %d: an answer may have %d clicks", number, maxClicks)
		}
		clicks = append(clicks, Click(c))
	}
	return clicks, nil
}

// parseClick takes "3 -4", "3,-4" and "(3, -4)".
func parseClick(line string) (c click, ok bool) {
	words := strings.Fields(strings.Replace(strings.Trim(line, "()"), ",", " ", 1))
	if len(words) != 2 {
		return 0, false
	}
	x, badX := strconv.ParseInt(words[0], 10, 64)
	y, badY := strconv.ParseInt(words[1], 10, 64)
	c, ok = clickOn(point{x, y})
	return c, ok && badX == nil && badY == nil
}
