package screen

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// background runs the player's searches and uploads, one at a time, while the screen stays live.
type background struct {
	session Session
	// begin returns a context for a task, which ends when the session does.
	begin func() (context.Context, context.CancelFunc)
	task  *task
}

type task struct {
	isSearch bool
	began    time.Time
	stop     context.CancelFunc
	// score is the best score that the search has reported.
	score atomic.Pointer[int64]
	// outcome is set before done is closed.
	outcome tea.Msg
	done    chan struct{}
}

type (
	// A redrawTick redraws the screen while a search runs.
	redrawTick   struct{}
	searchResult struct {
		answer []byte
		found  bool
		err    error
	}
	sendResult struct {
		receipt string
		err     error
	}
)

func newBackground(ctx context.Context, session Session) background {
	return background{session: session, begin: func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) }}
}

// start runs work on a goroutine of its own, so that awaitTask can wait for the work even
// after the screen has closed.
func (b *background) start(next *task, work func(context.Context) tea.Msg) tea.Cmd {
	ctx, stop := b.begin()
	next.began = time.Now()
	next.stop = stop
	next.done = make(chan struct{})
	b.task = next
	go func() {
		defer close(next.done)
		defer stop()
		next.outcome = work(ctx)
	}()
	return func() tea.Msg {
		<-next.done
		return next.outcome
	}
}

// sendingGrace lets a position that was sent just before quitting arrive.
const sendingGrace = time.Second

// awaitTask ends the running task, if there is one, and returns its outcome.
func (b *background) awaitTask() tea.Msg {
	if b.task == nil {
		return nil
	}
	if b.searching() {
		b.task.stop()
	}
	defer time.AfterFunc(sendingGrace, b.task.stop).Stop()
	<-b.task.done
	return b.task.outcome
}

func (b *background) searching() bool { return b.task != nil && b.task.isSearch }

func (b *background) scheduleRedraw() tea.Cmd {
	if !b.searching() {
		return nil
	}
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return redrawTick{} })
}

func (p *player) taskText() string {
	switch {
	case p.task == nil:
		return ""
	case !p.searching():
		return "Sending to the farm…"
	}
	text := fmt.Sprintf("Searching, %.1f s left", max(0, p.session.SearchTime-time.Since(p.task.began)).Seconds())
	if score := p.task.score.Load(); score != nil {
		text += "; found " + p.Info.FormatScore(*score)
	}
	return text
}

func (p *player) canSearch() bool {
	return p.task == nil && p.session.Search != nil && len(p.timeline.scene.Controls()) > 0
}

func (p *player) startSearch() tea.Cmd {
	if !p.canSearch() {
		return bell
	}
	next := &task{isSearch: true}
	from := p.timeline.scene.Answer()
	search := p.session.Search
	direction := p.Info.Direction
	scored := func(score int64) {
		if best := next.score.Load(); best == nil || direction.Better(score, *best) {
			next.score.Store(&score)
		}
	}
	p.searchedFrom = p.timeline.position()
	wait := p.start(next, func(ctx context.Context) tea.Msg {
		var s searchResult
		func() {
			defer problemfile.Contain(&s.err)
			s.answer, s.found, s.err = search(ctx, from, scored)
		}()
		return s
	})
	return tea.Batch(wait, p.scheduleRedraw())
}

func (p *player) applySearchResult(s searchResult) {
	p.task = nil
	p.camera.scrolledAway = false
	from := p.searchedFrom
	p.timeline.restore(from) // The mouse may have moved along the timeline meanwhile.
	if s.err != nil {
		p.warn("No search: %v", s.err)
		return
	}
	if !s.found {
		p.say("The search found no way to a score from here")
		return
	}
	before, scoredBefore := p.timeline.scene.Score()
	inputs, err := p.Problem.Inputs(s.answer)
	if err == nil {
		err = p.timeline.load(inputs)
	}
	switch after, _ := p.timeline.scene.Score(); {
	case err != nil:
		p.timeline.restore(from)
		p.warn("The search's answer cannot be played: %v", err)
	case scoredBefore && !p.Info.Direction.Better(after, before):
		p.timeline.restore(from)
		p.say("The search found nothing better from here")
	default:
		p.marks[backMark] = position{p.timeline.position().inputs, min(from.at, p.timeline.at)}
		p.say("The search scores %s with %s; '' goes back", p.score(), plural.Of(max(0, p.timeline.at-from.at), "more move"))
	}
}

func (p *player) startSending() tea.Cmd {
	if p.task != nil {
		return bell
	}
	answer := p.timeline.scene.Answer()
	send := p.session.Send
	return p.start(&task{}, func(ctx context.Context) tea.Msg {
		receipt, err := send(ctx, answer)
		return sendResult{receipt, err}
	})
}

func (p *player) showSendResult(s sendResult) {
	p.task = nil
	if s.err != nil {
		p.warn("Not sent: %v", s.err)
	} else {
		p.say("%s", s.receipt)
	}
}
