// Package match plays series of matches between bots, and sums them up. It prints nothing.
package match

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/bot"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// An Entrant is a built-in bot or, if it has a Command, an outside program.
type Entrant struct {
	games.Player
	Command []string
}

// A Series is some matches between the same entrants. Each has the next seed,
// and moves every entrant on by one seat.
type Series struct {
	Game       games.Competitive
	Entrants   []Entrant
	Conditions []int
	Matches    int
	FirstSeed  uint64
	// Threads is how many are played at once.
	Threads int
	// Megabytes, unless zero, caps the memory of each outside program.
	Megabytes int
	// Recorded is how many of the first matches are recorded.
	Recorded int
	// Played is told of each match as it ends, one at a time. Its error ends the series.
	Played func(Played) error
}

// Played is one match of a series.
type Played struct {
	// Number counts from 0.
	Number int
	Seed   uint64
	games.Result
	// Recording is nil unless the match is among those recorded.
	Recording []byte
}

// seatOf is where an entrant sits in a match.
func seatOf(entrant, number, seats int) int { return (entrant + number) % seats }

// Run plays until the series is over or ctx ends, and leaves no process behind.
func (s Series) Run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Threads)
	var telling sync.Mutex
	for number := 0; number < s.Matches && running.Err() == nil; number++ {
		group.Go(func() error {
			played, err := s.play(running, number)
			if running.Err() != nil {
				// A player that was cut off by an interrupt has not lost.
				return running.Err()
			}
			if err != nil {
				return fmt.Errorf("the match with seed %d: %w", played.Seed, err)
			}
			telling.Lock()
			defer telling.Unlock()
			return s.Played(played)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (s Series) play(ctx context.Context, number int) (played Played, err error) {
	defer problemfile.Contain(&err)
	played = Played{Number: number, Seed: s.FirstSeed + uint64(number)}
	match := games.Match{Seed: played.Seed, Players: make([]games.Player, len(s.Entrants)), Conditions: s.Conditions}
	for i, entrant := range s.Entrants {
		if entrant.Command != nil {
			program, err := bot.Start(entrant.Command, s.Megabytes)
			if err != nil {
				return played, err
			}
			defer program.Close()
			entrant.Link = program
		}
		match.Players[seatOf(i, number, len(s.Entrants))] = entrant.Player
	}
	var recording bytes.Buffer
	if number < s.Recorded {
		match.Record = &recording
	}
	played.Result, err = s.Game.Play(ctx, match)
	played.Recording = recording.Bytes()
	if err == nil && len(played.Standings) != len(match.Players) {
		err = fmt.Errorf("the game gave %d standings for %d players", len(played.Standings), len(match.Players))
	}
	return played, err
}
