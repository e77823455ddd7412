package coordinator

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
)

func scoresOf(entries []entry) (scores []int64) {
	for _, e := range entries {
		scores = append(scores, e.Score)
	}
	return scores
}

func TestALedgerIsBoundedAndLeavesNothingBehind(t *testing.T) {
	for _, keep := range []struct{ history, runnersUp, rejects int }{{4, 3, 2}, {1, 0, 0}} {
		r := newRig(t, numbers{games.Maximise}, fmt.Sprint("keep.history=", keep.history),
			fmt.Sprint("keep.runners_up=", keep.runnersUp), fmt.Sprint("keep.rejects=", keep.rejects))
		ref := r.add(numbersFile, New)
		for score := int64(2); score <= 20; score += 2 {
			for _, answer := range []string{strconv.FormatInt(score, 10), strconv.FormatInt(score-1, 10), fmt.Sprint("not ", score)} {
				r.claim(ref, answer, 100)
				r.expectTidyStore()
			}
		}
		r.expectBest("any", "20", "20")
		l := r.ledger(ref)
		history := scoresOf(l.History)
		runnersUp := scoresOf(l.RunnersUp)
		if len(history) != keep.history || !slices.IsSorted(history) || !slices.Equal(runnersUp, []int64{19, 18, 17}[:keep.runnersUp]) {
			t.Errorf("%+v: the history is %v, and the runners-up are %v", keep, history, runnersUp)
		}
		if len(l.Rejects) != keep.rejects || l.has(hashOf([]byte("not 20"))) != (keep.rejects > 0) {
			t.Errorf("%+v: the rejects are %+v", keep, l.Rejects)
		}
	}
}

func TestAThinnedHistoryStillSpansTheRun(t *testing.T) {
	var history []entry
	for _, second := range []int64{0, 1, 2, 3, 50, 98, 99, 100} {
		history = thinned(append(history, entry{Score: second, Judged: time.Unix(second, 0)}), 3)
	}
	if got := scoresOf(history); !slices.Equal(got, []int64{0, 50, 100}) {
		t.Errorf("got %v", got)
	}
}
