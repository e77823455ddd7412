package main

import (
	"context"
	"fmt"
	"math"
)

// Render makes the problem a games.Renderer. Each route has a colour, and is faint on its way to and from the depot.
func (p *problem) Render(_ context.Context, answer []byte) ([]byte, error) {
	routes, err := p.readRoutes(answer)
	if err != nil {
		return nil, err
	}
	low, high := p.places[0], p.places[0]
	for _, at := range p.places {
		low = point{min(low.x, at.x), min(low.y, at.y)}
		high = point{max(high.x, at.x), max(high.y, at.y)}
	}
	scale := 1000 / max(high.x-low.x, high.y-low.y, 1e-9)
	place := func(node int) string {
		return fmt.Sprintf("%.1f,%.1f ", (p.places[node].x-low.x)*scale, (high.y-p.places[node].y)*scale)
	}
	width := min(6, 50/math.Sqrt(float64(len(p.places))))
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-40 -40 %.0f %.0f" fill="none" stroke-width="%.2f" stroke-linecap="round">`,
		(high.x-low.x)*scale+80, (high.y-low.y)*scale+80, width)
	for _, stops := range routes {
		if len(stops) == 0 {
			continue
		}
		var line, dots []byte
		for _, stop := range stops {
			line = append(line, place(stop)...)
			dots = fmt.Appendf(dots, "M%sh0", place(stop))
		}
		first, last := stops[0], stops[len(stops)-1]
		svg = fmt.Appendf(svg, `<g stroke="hsl(%d,70%%,42%%)"><path opacity=".25" d="M%s"/><path d="M%s"/><path stroke-width="%.2f" d="%s"/></g>`,
			min(first, last)*137%360, place(first)+place(0)+place(last), line, 3*width, dots)
	}
	return fmt.Appendf(svg, `<path stroke="#000" stroke-width="28" stroke-linecap="square" d="M%sh0"/></svg>`, place(0)), nil
}
