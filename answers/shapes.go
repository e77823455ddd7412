package answers

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// This file has what several shapes share.

func checkPositive(what string, count int) error {
	if count < 1 {
		return fmt.Errorf("%s is %d, and must be at least 1", what, count)
	}
	return nil
}

func checkRange[T Number](answer []T, length int, low, high T) error {
	if len(answer) != length {
		return fmt.Errorf("it has %d numbers, and must have %d", len(answer), length)
	}
	for i, number := range answer {
		if number < low || number > high || math.IsNaN(float64(number)) {
			return fmt.Errorf("number %d is %v, and must be from %v to %v", i+1, number, low, high)
		}
	}
	return nil
}

// upTo is from 1 to most, and each power of two is about as likely.
func upTo(most int, random *rand.Rand) int {
	return min(int(math.Exp(random.Float64()*math.Log(float64(most)+1))), most)
}

// span draws a part of a list, with two items or more if it can. Half of the parts tend to be short.
func span(length int, random *rand.Rand) (first, end int) {
	if length < 2 {
		return 0, length
	}
	count := 2 + min(random.IntN(length-1), random.IntN(length-1))
	if random.IntN(2) == 0 {
		count = 1 + upTo(length-1, random)
	}
	first = random.IntN(length - count + 1)
	return first, first + count
}

// copySpan is two-point crossover.
func copySpan[T Number](answer, mate []T, random *rand.Rand) {
	first, end := span(len(answer), random)
	copy(answer[first:end], mate[first:end])
}
