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

// An operation is a request, with what the parent needs to handle the child's responses to it.
type operation struct {
	request
	file     *games.File
	judge    games.Problem
	improved func(search.Find)
	// wanted has the IDs of the live candidates that a search would go on with.
	wanted []uint64
}

// limit is how long the request may take once its problem is loaded. With 0, only each call into the module has a
// limit.
func (op operation) limit(l limits) time.Duration {
	switch {
	case op.Kind == searchRequest && op.Task.Time > 0 && !op.Task.TimeIsCPU:
		return op.Task.Time + l.overrun
	case op.Kind == searchRequest, op.Kind == checkRequest:
		return 0
	}
	return l.call
}

// A watchdog finds a child that is stuck. It counts ticks and reads no clock, so the time that a laptop sleeps or
// the parent is stopped does not count.
type watchdog struct {
	loaded bool
	// call is the call into the module that the latest heartbeat named.
	call guest.Call
	// working is the time since the problem was loaded, stalled is the time since the last progress, and silent is the
	// time since the last response.
	working, stalled, silent time.Duration
}

func (w *watchdog) observe(resp response) {
	if resp.Kind != heartbeatResponse || resp.Call == (guest.Call{}) || resp.Call != w.call {
		w.stalled = 0
	}
	w.loaded = w.loaded || resp.Loaded
	w.call = resp.Call
	w.silent = 0
}

func (w *watchdog) tick() {
	w.stalled += heartbeatInterval
	w.silent += heartbeatInterval
	if w.loaded {
		w.working += heartbeatInterval
	}
}

// stuck names the export that hangs only if heartbeats still come. They stop when a call blocks the garbage
// collector, and the last one may then name an earlier call.
func (w *watchdog) stuck(how string) error {
	culprit := "the module"
	if w.call.Export != "" && w.stalled > w.silent {
		culprit = w.call.Export
	}
	return fmt.Errorf("%s %s, and was killed; it may be stuck in a loop", culprit, how)
}

// perform sends a request and handles responses until the final one. After an error the child must be discarded.
func (c *child) perform(ctx context.Context, op operation, l limits) (response, error) {
	c.enqueue(op.request)
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()
	var w watchdog
	var graceOver <-chan time.Time
	ended := ctx.Done()
	limit := op.limit(l)
	for {
		select {
		case resp, open := <-c.responses:
			if !open {
				return response{}, c.exitError()
			}
			c.charge(resp.CPU)
			if resp.Kind == finalResponse {
				return resp, nil
			}
			w.observe(resp)
			c.serve(ctx, op, resp)
		case <-ticker.C:
			w.tick()
			if w.stalled > l.call {
				return response{}, w.stuck(fmt.Sprintf("did not return within %s", l.call))
			}
			if limit > 0 && w.working > limit {
				return response{}, w.stuck(fmt.Sprintf("did not finish within %s", limit.Round(time.Millisecond)))
			}
		case <-ended:
			if op.Kind != searchRequest {
				return response{}, ctx.Err()
			}
			c.enqueue(request{Kind: stopRequest})
			ended = nil
			graceOver = time.After(l.stop)
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				graceOver = time.After(l.overrun)
			}
		case <-graceOver:
			return response{}, w.stuck("did not stop when the search ended")
		}
	}
}

// serve handles a response that is not the final one.
func (c *child) serve(ctx context.Context, op operation, resp response) {
	switch resp.Kind {
	case findResponse:
		op.improved(resp.Find)
	case needFileResponse:
		c.enqueue(request{Kind: supplyRequest, File: op.file})
	case needVerdictResponse:
		verdict, err := op.judge.Judge(ctx, resp.Data)
		c.enqueue(request{Kind: supplyRequest, Verdict: verdict, Failure: failureOf(err)})
	}
}
