package main

import (
	"context"
	"fmt"
	"slices"
)

// Render makes the problem a games.Renderer. It draws an invalid pose too, with the edges at fault in red.
func (p *problem) Render(_ context.Context, answer []byte) ([]byte, error) {
	at, err := p.readPose(answer)
	if err != nil {
		return nil, err
	}
	low, high := at[0], at[0]
	for _, place := range slices.Concat(at, p.hole.corners) {
		low = point{min(low.x, place.x), min(low.y, place.y)}
		high = point{max(high.x, place.x), max(high.y, place.y)}
	}
	size := low.to(high)
	margin := 1 + max(size.x, size.y)/20
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %d %d %d" stroke-width="%.2f" stroke-linecap="round">`,
		low.x-margin, low.y-margin, size.x+2*margin, size.y+2*margin, float64(max(size.x, size.y))/100)
	svg = append(svg, `<polygon fill="#dfe5ea" points="`...)
	for _, corner := range p.hole.corners {
		svg = fmt.Appendf(svg, "%d,%d ", corner.x, corner.y)
	}
	svg = append(svg, `"/>`...)
	for _, e := range p.edges {
		a, b := at[e.a], at[e.b]
		colour := "#1d5fa8"
		isOutside := p.hole.clearance(a) < 0 || p.hole.clearance(b) < 0 || p.hole.breach(a, b) > 0
		if length := a.to(b).squared(); isOutside || length < e.leastSquared || length > e.mostSquared {
			colour = "#d22"
		}
		svg = fmt.Appendf(svg, `<path stroke="%s" d="M%d,%d %d,%d"/>`, colour, a.x, a.y, b.x, b.y)
	}
	return append(svg, "</svg>"...), nil
}
