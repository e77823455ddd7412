package orbit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/orbit"
)

// A built-in bot plays against itself.
func ExampleNew() {
	game := orbit.New().(games.Competitive)
	sport := game.Sport()
	bot := games.Player{Bot: sport.Bots[0].Name, Values: games.Defaults(sport.Bots[0].Parameters)}
	match := games.Match{Seed: 1, Players: []games.Player{bot, bot}}
	for _, condition := range sport.Conditions {
		match.Conditions = append(match.Conditions, condition.Default)
	}
	result, err := game.Play(context.Background(), match)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("winner's rank:", min(result.Standings[0].Rank, result.Standings[1].Rank))
	// Output: winner's rank: 1
}
