package wasm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
)

// An errand is an order, and what the parent needs while it is under way.
type errand struct {
	order
	file     *games.File
	judge    games.Problem
	improved func(search.Find)
}

// limit is how long the order may take once its problem is loaded, or 0 for as long as calls return.
func (e errand) limit(l limits) time.Duration {
	switch {
	case e.Kind == searchOrder && e.Task.Time > 0:
		return e.Task.Time + l.overrun
	case e.Kind == searchOrder, e.Kind == checkOrder:
		return 0
	}
	return l.call
}

// A vigil counts time in ticks, so that a laptop's sleep or a stopped parent is not held against a child.
type vigil struct {
	loaded bool
	// call is the one that the latest pulse found under way.
	call guest.Call
	// working is the time since the problem was loaded, stalled that since the last
	// sign of progress, and silent that since the last report.
	working, stalled, silent time.Duration
}

func (v *vigil) hear(r report) {
	if r.Kind != pulseReport || r.Call == (guest.Call{}) || r.Call != v.call {
		v.stalled = 0
	}
	v.loaded = v.loaded || r.Loaded
	v.call = r.Call
	v.silent = 0
}

func (v *vigil) tick() {
	v.stalled += pulse
	v.silent += pulse
	if v.loaded {
		v.working += pulse
	}
}

// stuck names the call if it can. Pulses stop when a call holds up the garbage collector.
func (v *vigil) stuck(how string) error {
	culprit := "the module"
	if v.call.Export != "" && v.stalled > v.silent {
		culprit = v.call.Export
	}
	return fmt.Errorf("%s %s, and was killed; it may be stuck in a loop", culprit, how)
}

// attend sees an errand through. After an error the child is of no more use.
func (c *child) attend(ctx context.Context, e errand, l limits) (report, error) {
	c.tell(e.order)
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	var v vigil
	var graceOver <-chan time.Time
	for ended, limit := ctx.Done(), e.limit(l); ; {
		select {
		case r, open := <-c.reports:
			if !open {
				return report{}, c.postMortem()
			}
			c.charge(r.CPU)
			if r.Kind == lastReport {
				return r, nil
			}
			v.hear(r)
			c.serve(ctx, e, r)
		case <-ticker.C:
			v.tick()
			if v.stalled > l.call {
				return report{}, v.stuck(fmt.Sprintf("did not return within %s", l.call))
			}
			if limit > 0 && v.working > limit {
				return report{}, v.stuck(fmt.Sprintf("did not finish within %s", limit.Round(time.Millisecond)))
			}
		case <-ended:
			if e.Kind != searchOrder {
				return report{}, ctx.Err()
			}
			c.tell(order{Kind: stopOrder})
			ended = nil
			graceOver = time.After(l.stop)
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				graceOver = time.After(l.overrun)
			}
		case <-graceOver:
			return report{}, v.stuck("did not stop when the search ended")
		}
	}
}

// serve acts on a report other than the last.
func (c *child) serve(ctx context.Context, e errand, r report) {
	switch r.Kind {
	case findReport:
		e.improved(r.Find)
	case fileReport:
		c.tell(order{Kind: replyOrder, File: e.file})
	case verdictReport:
		verdict, err := e.judge.Judge(ctx, r.Data)
		c.tell(order{Kind: replyOrder, Verdict: verdict, Failure: failureOf(err)})
	}
}
