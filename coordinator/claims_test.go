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

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestAClaimCountsAtTheJudgesScore(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), api.New)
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
	ref := r.add(street(0, 1, 2, 3), api.New)
	r.claim(ref, "1 0", 2)
	if _, err := r.Submission(t.Context(), "street"); !errors.Is(err, api.ErrUnsolved) {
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
		ref := r.add(numbersFile, api.New)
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
		ref := r.add(street(0, 1, 2, 3), api.New)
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

func TestAClaimIsShownAndSettledOnlyOnceStored(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), api.New)
	r.claim(ref, swapped, 8)
	r.disk.fill()
	if receipt, err := r.Claim(t.Context(), claimOf(ref, inOrder, 6)); receipt.Settled || !errors.Is(err, errFull) {
		t.Errorf("got %+v, %v", receipt, err)
	}
	r.expectBest("street", swapped, "8")
	r.disk.free()
	r.claim(ref, inOrder, 6)
	r.expectBest("street", inOrder, "6")
	r.expectTidyStore()
}

func TestAClaimOnAnotherFarmsProblemIsDeclined(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 1, 2, 3), api.New)
	ref.Name = "avenue"
	if receipt, err := r.Claim(t.Context(), claimOf(ref, inOrder, 6)); receipt.Settled || err != nil {
		t.Errorf("got %+v, %v", receipt, err)
	}
}
