package galaxy

import (
	"math"
	"slices"
)

// A target is a click that is worth trying.
type target struct {
	click click
	// layer counts the images in front that have targets. layerSize is the number of
	// targets in this target's image.
	layer, layerSize uint16
}

const (
	// In an image of up to smallImagePoints, any one point may be a button.
	smallImagePoints = 100
	maxTargets       = 512
)

// targetsIn picks every point of a small image, and one point for each blob of a large
// image, from the front. If nothing is drawn, the only target is the origin.
func targetsIn(images []image) (targets []target) {
	taken := map[click]bool{}
	layer := uint16(0)
	for _, im := range images {
		if len(targets) == maxTargets {
			break
		}
		points := im.points
		first := len(targets)
		if len(points) > smallImagePoints {
			points = im.blobs()
		}
		for _, p := range points {
			if c, ok := clickOn(p); ok && !taken[c] && len(targets) < maxTargets {
				taken[c] = true
				targets = append(targets, target{click: c, layer: layer})
			}
		}
		for i := range targets[first:] {
			targets[first+i].layerSize = uint16(len(targets) - first)
		}
		if len(targets) > first {
			layer++
		}
	}
	if len(targets) == 0 {
		return []target{{layerSize: 1}}
	}
	return slices.Clone(targets)
}

// blobs returns the most central point of each group of touching points. Diagonal
// neighbours touch.
func (im image) blobs() (centres []point) {
	seen := make([]bool, len(im.points))
	var blob []point
	for first, p := range im.points {
		if seen[first] {
			continue
		}
		seen[first] = true
		blob = append(blob[:0], p)
		for next := 0; next < len(blob); next++ {
			from := blob[next]
			for dx := int64(-1); dx <= 1; dx++ {
				i, _ := im.find(point{from.x + dx, from.y - 1})
				for ; i < len(im.points) && comparePoints(im.points[i], point{from.x + dx, from.y + 1}) <= 0; i++ {
					if !seen[i] {
						seen[i] = true
						blob = append(blob, im.points[i])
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
		x += float64(p.x)
		y += float64(p.y)
	}
	count := float64(len(points))
	minDistance := math.Inf(1)
	for _, p := range points {
		// These are whole numbers, so every processor gives the same result.
		if distance := math.Abs(float64(count*float64(p.x))-x) + math.Abs(float64(count*float64(p.y))-y); distance < minDistance {
			best = p
			minDistance = distance
		}
	}
	return best
}
