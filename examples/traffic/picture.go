package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

const drawnCrossings = 24

// Render makes the problem a games.Renderer. The town has no map, so each row is one of the busiest crossings.
// Its upper bar divides the cycle among the streets, and its lower bar divides the cars in the same way.
func (p *problem) Render(_ context.Context, answer []byte) ([]byte, error) {
	cycles, err := p.readCycles(answer)
	if err != nil {
		return nil, err
	}
	cars := make([]int, p.crossings)
	for _, s := range p.streets {
		cars[s.crossing] += int(s.visits)
	}
	busiest := make([]int, p.crossings)
	for i := range busiest {
		busiest[i] = i
	}
	slices.SortStableFunc(busiest, func(a, b int) int { return cmp.Compare(cars[b], cars[a]) })
	busiest = busiest[:min(len(busiest), drawnCrossings)]

	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -8 460 %d" font-family="sans-serif" font-size="11">`, 20*len(busiest)+12)
	for row, crossing := range busiest {
		period := 0
		for _, phase := range cycles[crossing] {
			period += int(phase.seconds)
		}
		svg = fmt.Appendf(svg, `<text x="-6" y="%d" text-anchor="end">%d</text>`, 20*row+12, crossing)
		var greenFrom, carsFrom float64
		for _, phase := range cycles[crossing] {
			green := 400 * float64(phase.seconds) / float64(period)
			share := 400 * float64(p.streets[phase.street].visits) / float64(max(1, cars[crossing]))
			svg = fmt.Appendf(svg, `<path fill="hsl(%d,55%%,50%%)" d="M%.1f,%dh%.1fv11h-%.1[4]fzM%.1f,%dh%.1fv3h-%.1[7]fz"/>`,
				phase.street*137%360, greenFrom, 20*row, green, carsFrom, 20*row+12, share)
			greenFrom += green
			carsFrom += share
		}
	}
	return append(svg, "</svg>"...), nil
}
