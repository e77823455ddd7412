package games

import (
	"context"
	"io"
	"time"
)

// Competitive is a Game in which bots play against each other.
type Competitive interface {
	// Sport always returns the same description.
	Sport() Sport
	// Play runs one match, and may be called concurrently. Among built-in bots, the
	// result depends only on the match. A player's fault is a forfeit, not an error.
	Play(ctx context.Context, match Match) (Result, error)
}

// A Sport describes the matches of a game.
type Sport struct {
	// Bots are those that are built in.
	Bots []Bot
	// FewestSeats and MostSeats bound the players of a match.
	FewestSeats, MostSeats int
	// Roles names the seats, in a game where they differ.
	Roles []string
	// Conditions are what a match may vary, such as the size of its map.
	Conditions []Condition
}

// A Bot is a built-in player.
type Bot struct {
	Name string
	// Help is one line.
	Help       string
	Parameters []Parameter
}

// A Condition is a whole number that holds for a match.
type Condition struct {
	Name              string
	Default, Min, Max int
	// Help is one line.
	Help string
}

// A Match is one game between some players.
type Match struct {
	// Seed decides the start, and the random choices of built-in bots.
	Seed uint64
	// Players are by seat.
	Players []Player
	// Conditions has an allowed value for each of Sport.Conditions, in order.
	Conditions []int
	// Record, unless nil, gets what Recorded.ReadRecording reads.
	Record io.Writer
}

// A Player is a built-in bot or an outside program.
type Player struct {
	// Name is for recordings, unless the game's protocol lets a program name itself.
	Name string
	// Bot names a built-in bot, and Values has an allowed value for each of its
	// parameters, in order.
	Bot    string
	Values []float64
	// Link, unless nil, leads to a program that plays in place of Bot.
	Link Link
}

// A Link carries text to and from an outside program. It is used by one goroutine at a time.
type Link interface {
	// Send does not wait for the program, so that all players can think at once.
	// The text has its own line ends, and is not kept.
	Send(text []byte)
	// Receive returns the program's next line, without its end. The limit counts
	// from the latest Send. Unless ctx has ended, the error says why the program
	// forfeits: it was late, it has exited, or its line is endless.
	Receive(ctx context.Context, limit time.Duration) ([]byte, error)
}

// A Result is how a match ended.
type Result struct {
	// Standings are by seat.
	Standings []Standing
	Turns     int
}

// A Standing is how one player did.
type Standing struct {
	// Rank is 1 for a winner.
	Rank int
	// Merit is a finer measure than Rank, for tuning. It is from 0 to 1, and
	// higher for any win than for any loss in the same seat.
	Merit float64
	// Forfeit says why the player was thrown out, if it was.
	Forfeit string
}
