package blindlifter

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

func corridor(t *testing.T) games.Problem {
	t.Helper()
	mine, err := New().Load(t.Context(), games.Source{File: games.File{Data: []byte("#####\n#R\\.L\n#####\n")}})
	if err != nil {
		t.Fatal(err)
	}
	return mine
}

func TestOnlyFinishedRoutesScore(t *testing.T) {
	mine := corridor(t)
	for route, want := range map[string]int64{"A": 0, "RA": 49, "RRR": 72, "RWWWWWWWWWWWWWW": 35} {
		if verdict, err := mine.Judge(t.Context(), []byte(route)); err != nil || verdict.Score != want {
			t.Errorf("%s: got %d and %v, want %d", route, verdict.Score, err, want)
		}
	}
	if _, err := mine.Judge(t.Context(), []byte("R")); !errors.Is(err, games.ErrInvalid) {
		t.Errorf("an unfinished route gets %v, want a refusal", err)
	}
}

func TestHintsAreHidden(t *testing.T) {
	mine := corridor(t)
	if got := ability.Of(mine); got != (ability.Set{Playable: true}) {
		t.Errorf("the problem is %+v, want only Playable", got)
	}
	sim := mine.(games.Playable).NewSimulator(New().Info().DefaultWeights())
	if _, sized := sim.(games.Sized); !sized {
		t.Error("the simulator is not Sized")
	}
	switch sim.Start().(type) {
	case games.Hinted, games.Sketched:
		t.Error("the state gives hints")
	}
}
