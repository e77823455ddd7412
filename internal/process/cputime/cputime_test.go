package cputime_test

import (
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/process/cputime"
)

func TestOfCountsOnlyItsOwnGoroutine(t *testing.T) {
	const work = 100 * time.Millisecond
	spin := func() {
		for began := cputime.Process(); cputime.Process()-began < work; {
			continue
		}
	}
	working := cputime.Of(spin)
	waiting := cputime.Of(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			spin()
		}()
		<-done
	})
	if working < work/2 || waiting > work/2 {
		t.Errorf("%v of work counts as %v, and waiting for it as %v", work, working, waiting)
	}
}
