package lifter

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// walkLength is the most steps that a random walk takes from the start.
const walkLength = 200

// xorshift is xorshift64, which a driver in any language can match move for move.
type xorshift uint64

func (d *xorshift) roll() uint32 {
	*d ^= *d << 13
	*d ^= *d >> 7
	*d ^= *d << 17
	return uint32(*d >> 32)
}

// move is any of the four steps or a wait, useful or not.
func (d *xorshift) move() games.Move { return games.Move(uint64(d.roll()) * 5 >> 32) }

// pick draws a choice by its weight, or waits if there is none.
func (d *xorshift) pick(choices []games.Choice) games.Move {
	var total float32
	for _, choice := range choices {
		total += choice.Weight
	}
	rest := total * float32(d.roll()>>8) / (1 << 24)
	for _, choice := range choices {
		rest -= choice.Weight
		if rest < 0 {
			return choice.Move
		}
	}
	return moveWait
}

// hugeMap is a million cells of earth with lambdas, gaps, and rocks that rest
// until they are dug out, as on contest10. The robot is in the middle.
func hugeMap(extra string) string {
	const side = 1000
	palette := strings.Repeat(".", 22) + `    ###\\*` + extra
	rng := rand.New(rand.NewPCG(1, 2))
	rows := make([][]byte, side)
	for y := range rows {
		rows[y] = make([]byte, side)
		for x := range rows[y] {
			rows[y][x] = palette[rng.IntN(len(palette))]
			if y > 0 && rows[y-1][x] == '*' {
				rows[y][x] = '.'
			}
		}
	}
	rows[side/2][side/2], rows[0][0] = 'R', 'L'
	return fmt.Sprintf("%s\n", bytes.Join(rows, newline))
}

// embedded sets a walled mine into a huge one. Walks in it move the same rocks
// as in the mine alone, so the two differ only in the size of the grid.
func embedded(text string) string {
	rows := strings.Split(strings.NewReplacer("R", ".", "L", "#").Replace(hugeMap("")), "\n")
	for i, row := range strings.Split(strings.TrimSpace(text), "\n") {
		rows[500+i] = rows[500+i][:500] + row + rows[500+i][500+len(row):]
	}
	return strings.Join(rows, "\n")
}

func benchmarkMaps(b *testing.B, run func(*testing.B, *problem)) {
	for _, name := range []string{"maps/contest10", "maps-large/random1_nf_100", "maps-large/full10"} {
		_, short, _ := strings.Cut(name, "/")
		b.Run(short, func(b *testing.B) { run(b, load(b, contestFile(b, name+".map"))) })
	}
	b.Run("1000x1000", func(b *testing.B) { run(b, load(b, hugeMap(""))) })
	b.Run("contest10-in-1000x1000", func(b *testing.B) { run(b, load(b, embedded(contestFile(b, "maps/contest10.map")))) })
}

// benchmarkWalks times one step of a random walk, which makes a new state.
func benchmarkWalks(b *testing.B, p *problem, weighted bool) {
	sim := defaultSimulator(p)
	start := sim.Start()
	pool := [2]games.State{sim.Start(), sim.Start()}
	current := start
	steps := 0
	rng := xorshift(1)
	var choices []games.Choice
	var sum int64
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		next := pool[steps%2]
		next.CopyFrom(current)
		if weighted {
			choices = next.Choices(choices[:0])
			next.Apply(rng.pick(choices))
		} else {
			next.Apply(rng.move())
		}
		current = next
		steps++
		if steps == walkLength || next.Done() {
			score, _ := next.Score()
			current = start
			steps = 0
			sum += score
		}
	}
	// With a fixed count of steps, equal sums show that two simulators walked alike.
	b.ReportMetric(float64(sum), "score-sum")
}

func BenchmarkWalk(b *testing.B) {
	benchmarkMaps(b, func(b *testing.B, p *problem) { benchmarkWalks(b, p, false) })
}

func BenchmarkWeightedWalk(b *testing.B) {
	benchmarkMaps(b, func(b *testing.B, p *problem) { benchmarkWalks(b, p, true) })
}

func BenchmarkOracleWalk(b *testing.B) {
	benchmarkMaps(b, func(b *testing.B, p *problem) {
		start := newOracle(p.mine)
		current := start
		rng := xorshift(1)
		for b.Loop() {
			current = current.clone()
			current.play(moveLetters[rng.move()])
			if current.turn == walkLength || current.ending != "" {
				current = start
			}
		}
	})
}

// beardedCave is a million empty cells that a beard fills while the robot is
// safe in a corridor, and a route that paces the corridor up to the cap.
func beardedCave() (text, route string) {
	blank := strings.Repeat(" ", 1000) + "\n"
	text = "W" + blank[1:] + strings.Repeat(blank, 997) + strings.Repeat("#", 1000) + "\nR \\L\n\nGrowth 3\n"
	return text, strings.Repeat("RL", 500_000)
}

func BenchmarkJudgeMillionMoves(b *testing.B) {
	text, route := beardedCave()
	p := load(b, text)
	for b.Loop() {
		if _, err := p.Judge(b.Context(), []byte(route)); err != nil {
			b.Fatal(err)
		}
	}
}
