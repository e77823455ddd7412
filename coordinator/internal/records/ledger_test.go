package records

import (
	"fmt"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

func TestAThinnedHistoryStillSpansTheRun(t *testing.T) {
	var history []Entry
	for _, second := range []int64{0, 1, 2, 3, 50, 98, 99, 100} {
		history = thinned(append(history, Entry{Score: second, Judged: time.Unix(second, 0)}), 3)
	}
	if len(history) != 3 || history[0].Score != 0 || history[1].Score != 50 || history[2].Score != 100 {
		t.Errorf("got %v", history)
	}
}

func TestOneRunsCheckpointsTakeFewPlaces(t *testing.T) {
	keep := configs.Keep{History: 64, RunnersUp: 8}
	l := Ledger{}.With(Entry{Hash: "imported", Score: 0}, games.Maximise, keep)
	// Two runs overtake each other again and again.
	for score := range int64(40) {
		origin := population.Origin{Strategy: "mine", Build: "b", Seed: uint64(1 + score%2)}
		l = l.With(Entry{Hash: fmt.Sprint(score + 1), Score: score + 1, Origin: origin}, games.Maximise, keep)
	}
	hashes := func(entries []Entry) (all []string) {
		for _, e := range entries {
			all = append(all, e.Hash)
		}
		return all
	}
	if got := fmt.Sprint(hashes(l.History), hashes(l.RunnersUp)); got != "[imported 1 2 39 40] [39 38 imported]" {
		t.Errorf("the history and the runners-up are %s", got)
	}
}
