package cli

import (
	"context"
	"os"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/regularly"
	"golang.org/x/term"
)

const (
	frameInterval = 200 * time.Millisecond
	lineInterval  = time.Second
	// quietInterval is the longest wait for a line while no score changes.
	quietInterval = 10 * time.Second
	// progressShare is the share of one core that the view may take, however many problems there are.
	progressShare = 0.02
)

// showProgress follows a run on standard error until stop is called.
func (c *solveCommand) showProgress(r *solveRun) (stop func()) {
	show := c.plainView()
	interval := lineInterval
	if terminal, ok := c.process.Stderr.(*os.File); ok && isTerminal(terminal) && c.process.variable("TERM") != "dumb" {
		lipgloss.EnableLegacyWindowsANSI(terminal)
		show = func(now progress) { c.out.console.show(c.liveViewOn(terminal).frame(now)) }
		interval = frameInterval
	}
	throttle := regularly.Throttle{Share: progressShare}
	stopShowing := regularly.Do(context.Background(), interval, func(ctx context.Context) {
		if !throttle.Due() {
			return
		}
		throttle.Run(func() {
			if now, err := r.progress(ctx); err == nil {
				show(now)
			}
		})
	})
	return func() {
		stopShowing()
		c.out.console.show(nil)
	}
}

// plainView prints a line when the scores have changed, and now and then besides.
func (c *solveCommand) plainView() func(progress) {
	var lastSummary string
	var lastAt time.Duration
	return func(now progress) {
		if summary := now.problems.summary(); summary != lastSummary || now.elapsed-lastAt >= quietInterval {
			lastSummary = summary
			lastAt = now.elapsed
			c.out.console.print(now.line())
		}
	}
}

func (c *solveCommand) liveViewOn(terminal *os.File) liveView {
	view := liveView{styled: c.process.variable("NO_COLOR") == ""}
	var err error
	view.width, view.height, err = term.GetSize(int(terminal.Fd()))
	if err != nil || view.width == 0 || view.height == 0 {
		view.width = 80
		view.height = 24
	}
	return view
}
