package tuner

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// orthogonalOffsets draws some normal vectors. As far as the axes allow, they are at right angles, so that
// no two pairs of trials tell the same.
func orthogonalOffsets(count, axes int, random *rand.Rand) (offsets [][]float64) {
	var basis [][]float64
	for len(offsets) < count {
		direction := make([]float64, axes)
		for i := range direction {
			direction[i] = random.NormFloat64()
		}
		length := floats.Norm(direction, 2)
		if len(basis) == axes {
			basis = nil
		}
		if makeOrthonormal(direction, basis) {
			basis = append(basis, direction)
			offsets = append(offsets, floats.ScaleTo(make([]float64, axes), length, direction))
		}
	}
	return offsets
}

// makeOrthonormal takes out of a vector what an orthonormal basis has, and gives the rest the length 1. It
// reports whether there was any rest.
func makeOrthonormal(vector []float64, basis [][]float64) bool {
	for _, other := range basis {
		floats.AddScaled(vector, -floats.Dot(vector, other), other)
	}
	length := floats.Norm(vector, 2)
	if length < 1e-9 {
		return false
	}
	floats.Scale(1/length, vector)
	return true
}
