package cli

import (
	"cmp"
	"math/rand/v2"
	"runtime"

	"github.com/evofarm/evofarm/internal/farm"
)

func threadsOrCores(threads int) int { return cmp.Or(threads, runtime.GOMAXPROCS(0)) }

// freshSeed is short enough to type, and never 0, which means that none was given.
func freshSeed() uint64 { return 1 + rand.Uint64N(1e9) }

func budgetText(budget farm.Budget) string {
	if budget.Steps > 0 {
		return rounded(budget.Steps) + " steps"
	}
	return budget.Time.String()
}
