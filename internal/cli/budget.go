package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"

	"github.com/evofarm/evofarm/internal/farm"
)

func threadsOrCores(threads int) int { return cmp.Or(threads, runtime.GOMAXPROCS(0)) }

// freshSeed is short enough to type, and never 0, which means that none was given.
func freshSeed() uint64 { return 1 + rand.Uint64N(1e9) }

func budgetText(budget farm.Budget) string {
	switch {
	case budget.Steps > 0:
		return rounded(budget.Steps) + " steps"
	case budget.CPU > 0 && budget.Time > 0:
		return fmt.Sprintf("%s of CPU (at most %s by the clock)", budget.CPU, budget.Time)
	case budget.CPU > 0:
		return budget.CPU.String() + " of CPU"
	}
	return budget.Time.String()
}
