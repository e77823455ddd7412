package cli

import (
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/population"
)

func TestASolversFailureIsToldOnceForEachKind(t *testing.T) {
	origin := population.Origin{Strategy: "mine", Worker: "laptop"}
	crash := coordinator.Failure{Origin: origin, Kind: coordinator.Crashed, Error: "exit code 3", Stderr: "panic\n\tat main", Reproduce: "./mine < a"}
	problems := standings{
		{Name: "a", Failures: []coordinator.Failure{{Origin: population.Origin{Strategy: "beam"}, Error: "it overran"}, crash}},
		{Name: "b", Failures: []coordinator.Failure{crash}},
		{Name: "c", Failures: []coordinator.Failure{{Origin: origin, Part: "7", Kind: coordinator.Invalid, Error: "invalid answer: too long"}}},
	}
	want := []string{
		"mine on a: crashed: exit code 3", "  | panic", "  |     at main", "  to run it again on laptop:", "  ./mine < a",
		"mine on c 7: invalid answer: too long",
	}
	if got := problems.solverFailureLines(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
