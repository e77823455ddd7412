package regularly

import (
	"context"
	"crypto/sha256"
	"testing"
	"testing/synctest"
	"time"
)

func TestDoRepeatsUntilItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		stop := Do(t.Context(), 2*time.Second, func(context.Context) { calls++ })
		time.Sleep(7 * time.Second)
		stop()
		time.Sleep(time.Minute)
		if calls != 3 {
			t.Errorf("got %d calls, want 3", calls)
		}
	})
}

func TestAThrottlePausesAfterCostlyWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		throttle := Throttle{Share: 0.01}
		if !throttle.Due() {
			t.Error("a new throttle is not due")
		}
		throttle.Run(func() { sha256.Sum256(make([]byte, 64<<20)) })
		if throttle.Due() {
			t.Error("the throttle is due at once")
		}
		time.Sleep(24 * time.Hour)
		if !throttle.Due() {
			t.Error("the pause does not end")
		}
	})
}
