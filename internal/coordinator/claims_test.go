package coordinator

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestAClaimCountsAtTheJudgesScore(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), New)
	r.claim(ref, swapped, 1)
	r.expectBest("street", swapped, "8")
	r.claim(ref, inOrder, 7)
	r.expectBest("street", inOrder, "6")
	r.claim(ref, "2 3 1 0", 1)
	r.claim(ref, swapped, 1)
	r.restart(toygame.Tour{}).expectBest("street", inOrder, "6")
}

func TestAnInvalidClaimIsARejectAndNeverABest(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), New)
	r.claim(ref, "1 0", 2)
	if _, err := r.Submission(t.Context(), "street"); !errors.Is(err, ErrUnsolved) {
		t.Errorf("got %v, want no answer", err)
	}
	if status := r.status(); status.Score != nil || status.Members != 0 {
		t.Errorf("the status is %+v", status)
	}
	r.claim(ref, swapped, 8)
	r.claim(ref, "", 0)
	r.expectBest("street", swapped, "8")
	if rejects := r.ledger(ref).Rejects; len(rejects) != 2 || rejects[0].Fault != "invalid answer: the tour is not closed" {
		t.Errorf("the rejects are %+v", rejects)
	}
	r.expectTidyStore()
}

func TestABestOnlyImprovesAtBothEndsOfInt64(t *testing.T) {
	rising := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 1 << 53, 1<<53 + 1, math.MaxInt64 - 1, math.MaxInt64}
	falling := slices.Clone(rising)
	slices.Reverse(falling)
	for direction, improving := range map[games.Direction][]int64{games.Maximise: rising, games.Minimise: falling} {
		r := newRig(t, numbers{direction})
		ref := r.add(numbersFile, New)
		for i, score := range improving {
			best := strconv.FormatInt(score, 10)
			r.claim(ref, best, score)
			r.claim(ref, strconv.FormatInt(improving[max(0, i-1)], 10), improving[len(improving)-1])
			r = r.restart(numbers{direction})
			r.expectBest("any", best, best)
		}
	}
}

func TestTheHighestPendingClaimIsJudgedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var judged []string
		release := make(chan struct{})
		r := newRig(t, toygame.Tour{BeforeJudge: func(_ context.Context, _ string, answer []byte) error {
			<-release
			judged = append(judged, string(answer))
			return nil
		}})
		ref := r.add(street(0, 1, 2, 3), New)
		var claims sync.WaitGroup
		for _, claim := range []struct {
			answer string
			score  int64
		}{{swapped, 8}, {"beaten", 7}, {inOrder, 6}, {"invalid", 5}} {
			claims.Go(func() { r.claim(ref, claim.answer, claim.score) })
			synctest.Wait()
		}
		close(release)
		claims.Wait()
		if want := []string{swapped, "invalid", inOrder}; !slices.Equal(judged, want) {
			t.Errorf("judged %q, want %q", judged, want)
		}
		r.expectBest("street", inOrder, "6")
	})
}

// fullStore fails its writes, after making them if it is sly.
type fullStore struct {
	store.Store
	sly bool
}

var errFull = errors.New("the disk is full")

func (s fullStore) Write(ctx context.Context, changes ...store.Change) error {
	if s.sly {
		return errors.Join(errFull, s.Store.Write(ctx, changes...))
	}
	return errFull
}

func TestAClaimIsShownAndSettledOnlyOnceStored(t *testing.T) {
	for _, sly := range []bool{false, true} {
		r := newRig(t, toygame.Tour{})
		ref := r.add(street(0, 1, 2, 3), New)
		r.claim(ref, swapped, 8)
		sound := r.store
		r.store = fullStore{sound, sly}
		if receipt, err := r.Claim(t.Context(), claimOf(ref, inOrder, 6)); receipt.Settled || !errors.Is(err, errFull) {
			t.Errorf("got %+v, %v", receipt, err)
		}
		r.expectBest("street", swapped, "8")
		r.store = sound
		r.claim(ref, inOrder, 6)
		r.expectBest("street", inOrder, "6")
		r.expectTidyStore()
	}
}

func TestAClaimOnAnotherFarmsProblemIsDeclined(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), New)
	ref.Name = "avenue"
	if receipt, err := r.Claim(t.Context(), claimOf(ref, inOrder, 6)); receipt.Settled || err != nil {
		t.Errorf("got %+v, %v", receipt, err)
	}
}

func TestAFailingJudgeSetsItsProblemAsideUntilItRecovers(t *testing.T) {
	failure := errors.New("out of ink")
	r := newRig(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error { return failure }})
	ref := r.add(street(0, 1, 2, 3), New)
	for range failureLimit {
		if receipt, err := r.Claim(t.Context(), claimOf(ref, inOrder, 6)); receipt.Settled || err != nil {
			t.Errorf("got %+v, %v; want the claim declined", receipt, err)
		}
	}
	d := r.dispatcher(Plan{})
	r.join("laptop", 1, 1)
	d.expectJobs(0)
	failure = nil
	r.claim(ref, inOrder, 6)
	d.expectJobs(1)
}

func TestAnAnswerThatIsOfferedAgainIsNotHeldAgainstItsWorker(t *testing.T) {
	r := newRig(t, numbers{})
	claim := claimOf(r.add(numbersFile, New), "no number", 5)
	claim.Acknowledged = true
	worker := &workerInfo{}
	r.workers[claim.Origin.Worker] = worker
	if receipt, err := r.Claim(t.Context(), claim); err != nil || !receipt.Settled || len(receipt.Bests) > 0 || worker.counts.InvalidAnswers > 0 {
		t.Errorf("got %+v, %v and %d invalid answers", receipt, err, worker.counts.InvalidAnswers)
	}
}
