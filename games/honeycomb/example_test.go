package honeycomb_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/honeycomb"
)

// A part is one seed. Its only unit moves east, off the board, and so locks for one point.
func ExampleNew() {
	ctx := context.Background()
	file := games.File{Name: "cell.json", Data: []byte(`{"id": 1, "width": 2, "height": 2, "filled": [], "sourceLength": 1, "sourceSeeds": [7],
		"units": [{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": 0}}]}`)}
	problem, err := honeycomb.New().Load(ctx, games.Source{File: file, Part: "7"})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Judge(ctx, []byte("bb"))
	fmt.Println(verdict.Score, err)
	// Output: 1 <nil>
}
