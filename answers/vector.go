package answers

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Vector is the shape of answers that are length real numbers, each from low to high.
func Vector(length int, low, high float64) Shape[float64] { return vector{length, low, high} }

type vector struct {
	length    int
	low, high float64
}

func (v vector) fault() error {
	if width := v.high - v.low; !(width >= 0 && width <= math.MaxFloat64) {
		return fmt.Errorf("a vector's numbers cannot be from %g to %g", v.low, v.high)
	}
	return checkPositive("a vector's length", v.length)
}

func (v vector) check(answer []float64) error { return checkRange(answer, v.length, v.low, v.high) }

func (v vector) start(random *rand.Rand) []float64 {
	answer := make([]float64, v.length)
	for i := range answer {
		answer[i] = min(v.low+random.Float64()*(v.high-v.low), v.high)
	}
	return answer
}

// Each kind takes steps a tenth as long as the one before.
func (vector) kinds() int { return 7 }

// change moves a few numbers that are next to each other, such as the x and y of a point, or a few anywhere.
func (v vector) change(answer []float64, kind int, random *rand.Rand) {
	step := (v.high - v.low) * math.Pow(0.1, float64(kind)+random.Float64())
	scattered := random.IntN(2) == 0
	i := random.IntN(v.length)
	for range upTo(upTo(v.length, random), random) {
		answer[i] = min(max(answer[i]+step*random.NormFloat64(), v.low), v.high)
		if i = (i + 1) % v.length; scattered {
			i = random.IntN(v.length)
		}
	}
}

func (vector) cross(answer, mate []float64, random *rand.Rand) { copySpan(answer, mate, random) }
