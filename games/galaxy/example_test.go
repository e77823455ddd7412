package galaxy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/galaxy"
)

// This program answers every click with the same state and no images, so it never scores.
func ExampleNew() {
	ctx := context.Background()
	file := games.File{Name: "still.txt", Data: []byte("galaxy = ap t ap t ap ap cons 0 ap ap cons nil ap ap cons nil nil\n")}
	problem, err := galaxy.New().Load(ctx, games.Source{File: file})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Judge(ctx, []byte(""))
	fmt.Println(verdict.Score, err)
	// Output: 0 <nil>
}
