package cli

import (
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/population"
)

func TestASolversFailureIsToldOnceForEachKind(t *testing.T) {
	origin := population.Origin{Strategy: "mine", Worker: "laptop"}
	crash := api.Failure{Origin: origin, Kind: api.Crashed, Error: "exit code 3", Stderr: "panic\n\tat main", Reproduce: "./mine < a"}
	problems := standings{
		{Name: "a", Failures: []api.Failure{{Origin: population.Origin{Strategy: "beam"}, Error: "it overran"}, crash}},
		{Name: "b", Failures: []api.Failure{crash}},
		{Name: "c", Failures: []api.Failure{{Origin: origin, Part: "7", Kind: api.Invalid, Error: "invalid answer: too long"}}},
	}
	want := []string{
		"mine on a: crashed: exit code 3", "  | panic", "  |     at main", "  to run it again on laptop:", "  ./mine < a",
		"mine on c 7: invalid answer: too long",
	}
	if got := problems.solverFailureLines(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
