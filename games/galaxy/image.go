package galaxy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A point has x to the right and y downwards.
type point struct{ x, y int64 }

func (p point) datum() *datum { return pairOf(numberOf(p.x), numberOf(p.y)) }

// An image is one layer of a screen.
type image struct {
	// points are distinct, and in order of x and then y.
	points []point
	// listed counts the points, duplicates included.
	listed int
}

// imagesIn reads the data of a result whose flag is 0. The first image is in front.
func imagesIn(data *datum) ([]image, error) {
	if data.end() != nil {
		return nil, errors.New("its flag is 0, but its data is not a list of images")
	}
	var images []image
	for list := range data.items() {
		points := make([]point, 0, list.length())
		for p := range list.items() {
			if p.isPair() && p.head.isNumber() && p.tail.isNumber() {
				points = append(points, point{p.head.number, p.tail.number})
			}
		}
		if len(points) < cap(points) || list.end() != nil {
			return nil, fmt.Errorf("image %d of its result is not a list of points", len(images)+1)
		}
		slices.SortFunc(points, comparePoints)
		images = append(images, image{slices.Compact(points), len(points)})
	}
	return images, nil
}

func comparePoints(a, b point) int {
	if a.x != b.x {
		return cmp.Compare(a.x, b.x)
	}
	return cmp.Compare(a.y, b.y)
}

// box returns the corners of an image that is not empty.
func (im image) box() (low, high point) {
	low = im.points[0]
	high = im.points[len(im.points)-1]
	for _, p := range im.points {
		low.y = min(low.y, p.y)
		high.y = max(high.y, p.y)
	}
	return low, high
}

func (im image) find(p point) (index int, found bool) {
	return slices.BinarySearchFunc(im.points, p, comparePoints)
}

func (im *image) remove(p point) {
	if i, found := im.find(p); found {
		im.points = slices.Delete(im.points, i, i+1)
	}
}
