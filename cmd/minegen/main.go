// Command minegen writes the random Lambda Lifter mines that the benchmarks use.
// The mines are the same on every run.
//
//	go run ./cmd/minegen DIR
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A kind describes a family of mines: the percentage of each cell, and the metadata.
type kind struct {
	name     string
	shares   map[byte]int
	metadata string
}

var (
	earthy = kind{"earthy", map[byte]int{'.': 70, ' ': 10, '*': 8, '\\': 5, '#': 7}, ""}
	kinds  = []kind{
		earthy,
		{"rocky", map[byte]int{'.': 40, ' ': 10, '*': 28, '\\': 12, '#': 10}, ""},
		{"horocks", map[byte]int{'.': 52, ' ': 14, '*': 10, '@': 8, '\\': 6, '#': 10}, ""},
		{"bearded", map[byte]int{'.': 50, ' ': 20, '*': 10, '\\': 9, '#': 9, 'W': 1, '!': 1}, "\nGrowth 8\nRazors 1\n"},
		{"flooded", map[byte]int{'.': 50, ' ': 12, '*': 15, '\\': 12, '#': 11}, "\nWater 1\nFlooding 20\nWaterproof 6\n"},
	}
	sizes = [][2]int{{26, 16}, {40, 24}, {60, 36}}
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: minegen DIR")
	}
	rng := rand.New(rand.NewPCG(2012, 7))
	for _, k := range kinds {
		for _, size := range sizes {
			k.save(filepath.Join(os.Args[1], "mixed"), size[0], size[1], rng)
		}
	}
	earthy.save(filepath.Join(os.Args[1], "huge"), 1000, 1000, rng)
}

func (k kind) save(folder string, width, height int, rng *rand.Rand) {
	err := os.MkdirAll(folder, 0o755)
	if err == nil {
		name := fmt.Sprintf("%s%dx%d.map", k.name, width, height)
		err = os.WriteFile(filepath.Join(folder, name), k.generate(width, height, rng), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns a map with a wall border. The robot and the lift are at the top,
// where no rock can fall on the robot.
func (k kind) generate(width, height int, rng *rand.Rand) []byte {
	var weightedCells []byte
	for cell, share := range k.shares {
		weightedCells = append(weightedCells, bytes.Repeat([]byte{cell}, share)...)
	}
	slices.Sort(weightedCells)

	rows := make([][]byte, height)
	for y := range rows {
		rows[y] = []byte(strings.Repeat("#", width))
		for x := 1; x < width-1 && 0 < y && y < height-1; x++ {
			rows[y][x] = weightedCells[rng.IntN(len(weightedCells))]
		}
	}
	copy(rows[1][width/2-2:], "..R..")
	rows[0][width-3] = 'L'
	rows[1][width-3] = '.'
	return fmt.Appendf(nil, "%s\n%s", bytes.Join(rows, []byte("\n")), k.metadata)
}
