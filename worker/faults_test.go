package worker

import (
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// hangsOnce is a game whose first move does not return until the test ends.
func hangsOnce(t *testing.T) toygame.Tour {
	var hung atomic.Bool
	return toygame.Tour{BeforeMove: func(string) {
		if !hung.Swap(true) {
			<-t.Context().Done()
		}
	}}
}

func (d *desk) expectOverrun(t *testing.T) {
	t.Helper()
	d.assignFor(t, "stuck", 0, 200*time.Millisecond)
	if result := <-d.results; result.Job != "stuck" || !strings.Contains(result.Failure, "overran") || result.Worker == "" {
		t.Errorf("the result is %+v", result)
	}
}

func TestAJobThatOverrunsIsReportedAndFreesItsSlot(t *testing.T) {
	d := newDesk(t, hangsOnce(t), func(o *Options) { o.Overrun = 50 * time.Millisecond })
	d.expectOverrun(t)
	d.assign(t, "sound", 100)
	if result := <-d.results; result.Steps != 100 {
		t.Errorf("the next job's result is %+v", result)
	}
}

func TestAWorkerThatCanRestartEndsToFreeAStuckCore(t *testing.T) {
	d := newDesk(t, hangsOnce(t), func(o *Options) { o.Overrun, o.CanRestart = 50*time.Millisecond, true })
	d.expectOverrun(t)
	if err := <-d.ended; !errors.Is(err, ErrStuck) {
		t.Errorf("it ends with %v", err)
	}
}

func TestARecalledJobEndsWithItsSurvivors(t *testing.T) {
	d := newDesk(t, toygame.Tour{})
	d.assign(t, "endless", 0)
	<-d.claims
	d.welcome.Store(&wire.HeartbeatReply{Recalled: []string{"unknown", "endless"}})
	if result := <-d.results; result.Failure != "" || len(result.Survivors) == 0 {
		t.Errorf("it ends with %q and %d survivors", result.Failure, len(result.Survivors))
	}
}

func TestARunningWorkerSendsTheBestsOfOneThatDies(t *testing.T) {
	d := newDesk(t, toygame.Tour{})
	neighbour := openOutbox(t, filepath.Dir(d.outbox.folder))
	retain(t, neighbour, "town", 42)
	check(t, neighbour.Close())
	if claim := <-d.claims; claim.Score != 42 {
		t.Errorf("it sends %+v", claim)
	}
}
