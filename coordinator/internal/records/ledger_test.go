package records

import (
	"testing"
	"time"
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
