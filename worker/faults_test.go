package worker

import (
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/testenv"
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
	if report := <-d.reports; report.Job.ID != "stuck" || !strings.Contains(report.Failure, "ran past its") || report.Job.Origin.Worker == "" {
		t.Errorf("the report is %+v", report)
	}
}

func TestAJobThatOverrunsIsReportedAndFreesItsSlot(t *testing.T) {
	d := newDesk(t, hangsOnce(t), func(o *Options) { o.Overrun = 50 * time.Millisecond })
	d.expectOverrun(t)
	d.assign(t, "sound", 100)
	if report := <-d.reports; report.Steps != 100 {
		t.Errorf("the next job's report is %+v", report)
	}
}

func TestAWorkerThatCanRestartEndsToFreeAStuckCore(t *testing.T) {
	d := newDesk(t, hangsOnce(t), func(o *Options) { o.Overrun, o.CanRestart = 50*time.Millisecond, true })
	d.expectOverrun(t)
	if err := <-d.ended; !errors.Is(err, ErrStuck) {
		t.Errorf("it ends with %v", err)
	}
}

func TestAStoppedJobEndsWithItsMembers(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	d.assign(t, "endless", 0)
	<-d.claims
	d.reply.Store(&wire.HeartbeatReply{Stop: []string{"unknown", "endless"}})
	if report := <-d.reports; report.Failure != "" || len(report.Members) == 0 {
		t.Errorf("it ends with %q and %d survivors", report.Failure, len(report.Members))
	}
}

func TestARunningWorkerSendsTheBestsOfOneThatDies(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	neighbour := openOutbox(t, filepath.Dir(d.outbox.folder))
	retain(t, neighbour, "town", 42)
	check(t, neighbour.Close())
	if claim := <-d.claims; claim.Score != 42 {
		t.Errorf("it sends %+v", claim)
	}
}
