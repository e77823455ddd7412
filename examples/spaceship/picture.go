package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// maxDrawnPlaces keeps the picture of the longest flight within the limit.
const maxDrawnPlaces = 100_000

// Render makes the problem a games.Renderer. It draws the flight and the targets, with the origin in red.
func (p *problem) Render(_ context.Context, answer []byte) ([]byte, error) {
	if _, _, err := p.fly(answer); err != nil {
		return nil, err
	}
	digits := bytes.TrimSpace(games.PlainText(answer))
	var at, velocity, low, high point
	flight := []point{at}
	for i, digit := range digits {
		velocity = point{velocity.x + int(digit-'1')%3 - 1, velocity.y + int(digit-'1')/3 - 1}
		at = point{at.x + velocity.x, at.y + velocity.y}
		if i%(len(digits)/maxDrawnPlaces+1) == 0 {
			flight = append(flight, at)
		}
	}
	for _, place := range slices.Concat(flight, p.targets) {
		low = point{min(low.x, place.x), min(low.y, place.y)}
		high = point{max(high.x, place.x), max(high.y, place.y)}
	}
	scale := 9999 / float64(max(high.x-low.x, high.y-low.y, 1))
	path := func(format string, places ...point) (d []byte) {
		for _, place := range places {
			d = fmt.Appendf(d, format, int(float64(place.x-low.x)*scale), int(float64(high.y-place.y)*scale))
		}
		return d
	}
	width := min(50, 400/math.Sqrt(float64(len(p.targets))))
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-400 -400 %.0f %.0f" fill="none" stroke-linecap="round" stroke-linejoin="round">`+
		`<path stroke="#4a8fd6" stroke-width="%.1f" d="M%s"/><path stroke="#17211d" stroke-width="%.1f" d="%s"/><path stroke="#d22" stroke-width="260" d="%s"/></svg>`,
		float64(high.x-low.x)*scale+800, float64(high.y-low.y)*scale+800,
		width, path("%d,%d ", flight...), 3*width, path("M%d,%dh0", p.targets...), path("M%d,%dh0", point{})), nil
}
