package cephalopods_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/cephalopods"
)

// The one move puts a die in the last cell, and the score is the board read as a number.
func ExampleNew() {
	ctx := context.Background()
	file := games.File{Name: "one.ceph", Data: []byte("1\n6 6 6\n6 6 6\n6 6 0\n")}
	problem, err := cephalopods.New().Load(ctx, games.Source{File: file})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Judge(ctx, []byte("8"))
	fmt.Println(verdict.Score, err)
	// Output: 666666661 <nil>
}
