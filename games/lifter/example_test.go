package lifter_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
)

// The robot takes a lambda, worth 75 once it reaches the lift, in two moves.
func ExampleNew() {
	ctx := context.Background()
	file := games.File{Name: "hall.map", Data: []byte("#####\n#R\\L#\n#####\n")}
	problem, err := lifter.New().Load(ctx, games.Source{File: file})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Judge(ctx, []byte("RR"))
	fmt.Println(verdict.Score, err)
	// Output: 73 <nil>
}
