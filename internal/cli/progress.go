package cli

import (
	"context"
	"os"
	"sync"
	"time"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

const (
	frameInterval = 200 * time.Millisecond
	lineInterval  = time.Second
	// quietInterval is the longest wait for a line while no score changes.
	quietInterval = 10 * time.Second
	// restFactor holds the view to a small share of one core, however many
	// problems there are.
	restFactor = 50
)

// showProgress follows a run on standard error until stop is called.
func (a *app) showProgress(r *run) (stop func()) {
	show := a.plainView()
	interval := lineInterval
	if terminal, ok := a.Stderr.(*os.File); ok && isTerminal(terminal) && a.variable("TERM") != "dumb" {
		lipgloss.EnableLegacyWindowsANSI(terminal)
		show = func(now progress) { a.console.show(a.liveViewOn(terminal).frame(now)) }
		interval = frameInterval
	}
	ctx, cancel := context.WithCancel(context.Background())
	var showing sync.WaitGroup
	showing.Go(func() {
		for pause := interval; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			began := time.Now()
			if now, err := r.progress(ctx); err == nil {
				show(now)
			}
			pause = max(interval, min(quietInterval, restFactor*time.Since(began)))
		}
	})
	return func() {
		cancel()
		showing.Wait()
		a.console.show(nil)
	}
}

// plainView prints a line when the scores have changed, and now and then besides.
func (a *app) plainView() func(progress) {
	var lastSummary string
	var lastAt time.Duration
	return func(now progress) {
		if summary := now.problems.summary(); summary != lastSummary || now.elapsed-lastAt >= quietInterval {
			lastSummary = summary
			lastAt = now.elapsed
			a.console.print(now.line())
		}
	}
}

func (a *app) liveViewOn(terminal *os.File) liveView {
	view := liveView{styled: a.variable("NO_COLOR") == ""}
	var err error
	if view.width, view.height, err = term.GetSize(int(terminal.Fd())); err != nil || view.width == 0 || view.height == 0 {
		view.width = 80
		view.height = 24
	}
	return view
}
