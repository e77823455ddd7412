package main

import (
	"context"
	"fmt"
	"math"
)

// Render makes the problem a games.Renderer. It draws the tour, with north at the top.
func (p *problem) Render(_ context.Context, answer []byte) ([]byte, error) {
	order, err := p.readOrder(answer)
	if err != nil {
		return nil, err
	}
	low, high := p.cities[0], p.cities[0]
	for _, city := range p.cities {
		low = point{min(low.x, city.x), min(low.y, city.y)}
		high = point{max(high.x, city.x), max(high.y, city.y)}
	}
	// Whole numbers up to 9,999 keep a picture of 300,000 cities within the limit.
	scale := 9999 / max(high.x-low.x, high.y-low.y, 1e-9)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-400 -400 %.0f %.0f">`, (high.x-low.x)*scale+800, (high.y-low.y)*scale+800)
	svg = fmt.Appendf(svg, `<polygon fill="#cfe8dc" stroke="#0d7a52" stroke-width="%.1f" stroke-linejoin="round" points="`, min(90, 700/math.Sqrt(float64(len(order)))))
	for _, city := range order {
		svg = fmt.Appendf(svg, "%.0f,%.0f ", (p.cities[city].x-low.x)*scale, (high.y-p.cities[city].y)*scale)
	}
	return append(svg, `"/></svg>`...), nil
}
