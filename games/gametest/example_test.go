package gametest_test

import (
	"context"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/cephalopods"
	"github.com/evofarm/evofarm/games/gametest"
)

func ExampleCheck() {
	file := games.File{Name: "small.ceph", Data: []byte("4\n0 0 3\n0 1 0\n2 0 0\n")}
	fmt.Println(gametest.Check(context.Background(), cephalopods.New(), file))
	// Output: <nil>
}
