package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// hungOn is Tour with a judge that waits for release before it scores one answer.
func hungOn(slow string, release <-chan struct{}) toygame.Tour {
	return toygame.Tour{BeforeJudge: func(_ context.Context, _ string, answer []byte) error {
		if string(answer) == slow {
			<-release
		}
		return nil
	}}
}

// In a bubble, a reader that waited for the judge would move the clock on to judge_time.
func TestNoReaderAndNoOtherProblemWaitsForAJudge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		r := newRig(t, hungOn(inOrder, release))
		ref := r.add(street(0, 1, 2, 3), api.New)
		r.claim(ref, swapped, 8)
		var claiming sync.WaitGroup
		claiming.Go(func() { r.claim(ref, inOrder, 6) })
		synctest.Wait()

		began := time.Now()
		r.expectBest("street", swapped, "8")
		r.overview(api.OverviewQuery{})
		r.detail("street", "")
		r.set("", "priority=2")
		check(t, r.Backup(t.Context(), io.Discard))
		r.claim(r.add(toygame.Cities("town", 4, 1), api.New), swapped, 0)
		if waited := time.Since(began); waited > 0 {
			t.Errorf("they waited for %s", waited)
		}
		close(release)
		claiming.Wait()
		r.expectBest("street", inOrder, "6")
	})
}

func TestAnAnswerThatTakesLongerThanJudgeTimeIsKeptAndJudgedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		r := newRig(t, hungOn(inOrder, release))
		ref := r.add(street(0, 1, 2, 3), api.New)
		if _, err := r.Import(t.Context(), "street", []byte(inOrder)); err == nil || !strings.Contains(err.Error(), "longer than judge_time") {
			t.Errorf("the import gave %v", err)
		}
		r.claim(ref, inOrder, 6)
		r.claim(ref, swapped, 8)
		r.expectBest("street", swapped, "8")

		close(release)
		r = r.restart(toygame.Tour{}, "keep.rejects=0")
		r.retryUntil(func() bool { return r.part().Best().Score == 6 })
		r.expectBest("street", inOrder, "6")
		r.expectTidyStore()
	})
}

func TestAFailingJudgeSetsItsProblemAsideUntilItRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mended atomic.Bool
		r := newRig(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
			if mended.Load() {
				return nil
			}
			return errors.New("out of ink")
		}}, "keep.rejects=0")
		ref := r.add(street(0, 1, 2, 3), api.New)
		for _, answer := range []string{inOrder, swapped, "1 3 2 0"} {
			r.claim(ref, answer, 6)
		}
		if !r.status().Resting {
			t.Errorf("the status is %+v", r.status())
		}
		mended.Store(true)
		r.retryUntil(func() bool { return len(r.part().Ledger.Rejects) == 0 })
		r.expectBest("street", inOrder, "6")
		if r.status().Resting {
			t.Errorf("it still rests: %s", r.status().Rest)
		}
	})
}

func TestAClaimIsJudgedOnceHoweverOftenItsWorkerGivesUpWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var judged atomic.Int32
		r := newRig(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
			judged.Add(1)
			time.Sleep(5 * time.Second)
			return nil
		}})
		claim := claimOf(r.add(street(0, 1, 2, 3), api.New), inOrder, 6)
		for settled := false; !settled; {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			receipt, _ := r.Claim(ctx, claim)
			cancel()
			settled = receipt.Settled
		}
		r.expectBest("street", inOrder, "6")
		if judged.Load() != 1 {
			t.Errorf("it was judged %d times", judged.Load())
		}
	})
}

// crashesOnJunk is numbers with a judge that crashes on, or never returns from, any other answer.
type crashesOnJunk struct {
	numbers
	hangs bool
}

func (c crashesOnJunk) Load(context.Context, games.Source) (games.Problem, error) { return c, nil }

func (c crashesOnJunk) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	verdict, err := c.numbers.Judge(ctx, answer)
	if err == nil {
		return verdict, nil
	}
	if c.hangs {
		<-ctx.Done()
	}
	return verdict, errors.New("out of ink")
}

func (r rig) output(ref wire.Ref, answer string) {
	r.t.Helper()
	claim := claimOf(ref, answer, 0)
	claim.Output = &wire.SolverOutput{}
	_, err := r.Claim(r.t.Context(), claim)
	check(r.t, err)
}

func TestManyOutputsThatHangTheJudgeAreBoundedAndHoldNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, crashesOnJunk{hangs: true}, "keep.rejects=4", "judge_time=1m")
		ref := r.add(numbersFile, api.New)
		r.claim(ref, "5", 5)
		for i := range 50 {
			r.output(ref, fmt.Sprint("junk", i))
		}
		if kept := r.part().Ledger; r.status().Resting || len(kept.Rejects) != 32+4 || !kept.Has(records.Hash([]byte("junk0"))) {
			t.Errorf("it rests as %q, with %d rejects", r.status().Rest, len(kept.Rejects))
		}
		began := time.Now()
		r.add(numbersWith("edited"), api.Revised)
		if took := time.Since(began); took > time.Minute {
			t.Errorf("a new revision took %s", took)
		}
		r.expectBest("any", "5", "5")
		r.expectTidyStore()
	})
}

func TestAnOutputThatCrashesASoundJudgeStaysWithinKeepRejects(t *testing.T) {
	r := newRig(t, crashesOnJunk{}, "keep.rejects=1")
	ref := r.add(numbersFile, api.New)
	r.claim(ref, "5", 5)
	for i := range 3 {
		r.output(ref, fmt.Sprint("junk", i))
		r.add(numbersFile, api.Unchanged)
		r.retryUntil(func() bool { return true })
	}
	if rejects := r.part().Ledger.Rejects; len(rejects) != 1 {
		t.Errorf("the rejects are %+v", rejects)
	}
}

func TestAnOutputThatComesAgainAfterARestartIsJudgedAgain(t *testing.T) {
	r := newRig(t, padded{panicsOn: "9"})
	ref := r.add(numbersFile, api.New)
	r.output(ref, "9")
	r = r.restart(padded{})
	r.output(ref, "9")
	r.expectBest("any", "9", "9")
}

func TestHungJudgesHoldUpNoImport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, crashesOnJunk{hangs: true})
		var claiming sync.WaitGroup
		defer claiming.Wait()
		for i := range 3 * runtime.GOMAXPROCS(0) {
			ref := r.add(games.File{Name: fmt.Sprint(i, ".txt")}, api.New)
			claiming.Go(func() { r.claim(ref, "junk", 1) })
		}
		synctest.Wait()
		began := time.Now()
		r.scoring("other", 7)
		if took := time.Since(began); took > 0 {
			t.Errorf("the import took %s", took)
		}
	})
}

func TestNewSettingsGiveAFailingJudgeAnotherChance(t *testing.T) {
	r := newRig(t, crashesOnJunk{})
	ref := r.add(numbersFile, api.New)
	for i := range 3 {
		r.claim(ref, fmt.Sprint("junk", i), 1)
	}
	rested := r.status().Resting
	r.set("", "priority=2")
	if !rested || r.status().Resting {
		t.Errorf("it rested: %v, and now rests as %q", rested, r.status().Rest)
	}
}
