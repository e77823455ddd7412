package galaxy

import (
	"math"
	"slices"
)

// A target is a click that is worth trying.
type target struct {
	click click
	// layer counts the images in front that have targets, and rivals is how many its own has.
	layer, rivals uint16
}

const (
	// In an image of up to fewPoints, any one point may be a button.
	fewPoints   = 100
	mostTargets = 512
)

// targetsIn picks every point of a small image, and one for each blob of a
// large one, from the front. If nothing is drawn, there is only the middle.
func targetsIn(images []image) (targets []target) {
	taken := map[click]bool{}
	layer := uint16(0)
	for _, im := range images {
		if len(targets) == mostTargets {
			break
		}
		points := im.points
		first := len(targets)
		if len(points) > fewPoints {
			points = im.blobs()
		}
		for _, p := range points {
			if c, ok := clickOn(p); ok && !taken[c] && len(targets) < mostTargets {
				taken[c], targets = true, append(targets, target{click: c, layer: layer})
			}
		}
		for i := range targets[first:] {
			targets[first+i].rivals = uint16(len(targets) - first)
		}
		if len(targets) > first {
			layer++
		}
	}
	if len(targets) == 0 {
		return []target{{rivals: 1}}
	}
	return slices.Clone(targets)
}

// blobs returns the most central point of each group that touch, if only at corners.
func (im image) blobs() (centres []point) {
	seen := make([]bool, len(im.points))
	var blob []point
	for first, p := range im.points {
		if seen[first] {
			continue
		}
		seen[first], blob = true, append(blob[:0], p)
		for next := 0; next < len(blob); next++ {
			from := blob[next]
			for dx := int64(-1); dx <= 1; dx++ {
				i, _ := im.find(point{from.x + dx, from.y - 1})
				for ; i < len(im.points) && comparePoints(im.points[i], point{from.x + dx, from.y + 1}) <= 0; i++ {
					if !seen[i] {
						seen[i], blob = true, append(blob, im.points[i])
					}
				}
			}
		}
		centres = append(centres, mostCentral(blob))
	}
	return centres
}

func mostCentral(points []point) (best point) {
	var x, y float64
	for _, p := range points {
		x = x + float64(p.x)
		y = y + float64(p.y)
	}
	count := float64(len(points))
	least := math.Inf(1)
	for _, p := range points {
		// Whole numbers, so that every processor finds the same.
		if distance := math.Abs(float64(count*float64(p.x))-x) + math.Abs(float64(count*float64(p.y))-y); distance < least {
			best = p
			least = distance
		}
	}
	return best
}
