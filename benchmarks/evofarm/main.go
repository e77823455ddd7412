// Evofarm is evofarm with the games on which its search is measured.
//
//	go run ./benchmarks/evofarm solve --game twoopt pcb442.tsp
package main

import (
	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/benchmarks/internal/suite"
)

func main() { evofarm.Main(suite.Games()...) }
