package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestRangesOfSpeedsAreThoseOfEveryFlight(t *testing.T) {
	type state struct{ way, speed int }
	for low := -5; low <= 5; low++ {
		for high := low; high <= 5; high++ {
			reached := map[state]bool{}
			for speed := low; speed <= high; speed++ {
				reached[state{0, speed}] = true
			}
			for time := 1; time <= 6; time++ {
				next := map[state]bool{}
				for s := range reached {
					for speed := s.speed - 1; speed <= s.speed+1; speed++ {
						next[state{s.way + speed, speed}] = true
					}
				}
				reached = next
				for way := -55; way <= 55; way++ {
					for speed := -12; speed <= 12; speed++ {
						if got := (speeds{low, high}).allows(way, time, speed); got != reached[state{way, speed}] {
							t.Fatalf("from %d to %d, a way of %d in %d with the last speed %d is allowed: %t", low, high, way, time, speed, got)
						}
					}
				}
			}
		}
	}
}

func load(tb testing.TB, data []byte) *problem {
	tb.Helper()
	p, err := spaceship{}.Load(tb.Context(), games.Source{File: games.File{Data: data}})
	if err != nil {
		tb.Fatal(err)
	}
	return p.(*problem)
}

// play finishes a game, and returns the judge's score and the state's.
func play(tb testing.TB, p *problem, choose func(games.Simulator, games.State) games.Move) (judged, claimed int64) {
	tb.Helper()
	simulator := p.NewSimulator(spaceship{}.Info().DefaultWeights())
	state := simulator.Start()
	var trace []games.Move
	for !state.Done() {
		trace = append(trace, choose(simulator, state))
		state.Apply(trace[len(trace)-1])
	}
	verdict, err := p.Judge(tb.Context(), simulator.Answer(trace))
	if err != nil {
		tb.Fatal(err)
	}
	claimed, _ = state.Score()
	return verdict.Score, claimed
}

func TestAnyGameGivesAValidAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for count := 1; count <= 60; count++ {
		var data []byte
		side := []int{1, 4, 100, 100_000}[count%4]
		for range count {
			data = fmt.Appendln(data, random.IntN(side)-side/2, random.IntN(side)-side/2)
		}
		judged, claimed := play(t, load(t, data), func(_ games.Simulator, state games.State) games.Move {
			choices := state.Choices(nil)
			return choices[random.IntN(len(choices))].Move
		})
		if judged != claimed {
			t.Fatalf("on %q, the judge gives %d, and the state %d", data, judged, claimed)
		}
	}
}

// BenchmarkGreedy prints what the guide reaches on the contest's problems with no search.
func BenchmarkGreedy(b *testing.B) {
	paths, _ := filepath.Glob(testenv.Shared(b, "contests", "spaceship", "problems", "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		var child games.State
		score, _ := play(b, load(b, data), func(simulator games.Simulator, state games.State) (best games.Move) {
			if child == nil {
				child = simulator.Start()
			}
			highest := 0.0
			for i, choice := range state.Choices(nil) {
				child.CopyFrom(state)
				child.Apply(choice.Move)
				if guide := child.(games.Hinted).Guide(); i == 0 || guide > highest {
					best, highest = choice.Move, guide
				}
			}
			return best
		})
		fmt.Println(filepath.Base(path), score)
	}
}
