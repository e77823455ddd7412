// Package seedfile reads the problem files of games that generate their instances.
package seedfile

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

const (
	minSize = 10
	maxSize = 1000
)

// Read takes "SEED SIZE", and returns the random numbers from which to make an instance.
func Read(data []byte) (random *rand.Rand, size int, err error) {
	fields := strings.Fields(string(games.PlainText(data)))
	if len(fields) != 2 {
		return nil, 0, fmt.Errorf("the file must have two words, SEED SIZE, but has %d", len(fields))
	}
	seed, err := strconv.ParseUint(fields[0], 10, 64)
	if err != nil {
		return nil, 0, fmt.Errorf("the seed %.30q is not a whole number of at least 0", fields[0])
	}
	size, err = strconv.Atoi(fields[1])
	if err != nil || size < minSize || size > maxSize {
		return nil, 0, fmt.Errorf("the size %.30q is not a whole number from %d to %d", fields[1], minSize, maxSize)
	}
	return rand.New(rand.NewPCG(seed, 0)), size, nil
}
