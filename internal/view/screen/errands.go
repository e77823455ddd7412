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

// errands is the player's slow work, which goes on beside the screen, one at a time.
type errands struct {
	session Session
	// begin gives an errand a context that ends with the session's.
	begin  func() (context.Context, context.CancelFunc)
	errand *errand
}

type errand struct {
	isSearch bool
	began    time.Time
	stop     context.CancelFunc
	// score is the best that a search has told of.
	score atomic.Pointer[int64]
	// outcome is set before done is closed.
	outcome tea.Msg
	done    chan struct{}
}

type (
	// A pulse redraws the screen while a search runs.
	pulse    struct{}
	searched struct {
		answer []byte
		found  bool
		err    error
	}
	sent struct {
		receipt string
		err     error
	}
)

func newErrands(ctx context.Context, session Session) errands {
	return errands{session: session, begin: func() (context.Context, context.CancelFunc) { return context.WithCancel(ctx) }}
}

// start runs work on a goroutine of its own, so that settle can wait for it
// whether or not the screen lives to hear of it.
func (e *errands) start(next *errand, work func(context.Context) tea.Msg) tea.Cmd {
	ctx, stop := e.begin()
	next.began, next.stop, next.done, e.errand = time.Now(), stop, make(chan struct{}), next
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

// settle ends the errand under way, if there is one, and returns its outcome.
func (e *errands) settle() tea.Msg {
	if e.errand == nil {
		return nil
	}
	if e.searching() {
		e.errand.stop()
	}
	defer time.AfterFunc(sendingGrace, e.errand.stop).Stop()
	<-e.errand.done
	return e.errand.outcome
}

func (e *errands) searching() bool { return e.errand != nil && e.errand.isSearch }

func (e *errands) pulse() tea.Cmd {
	if !e.searching() {
		return nil
	}
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return pulse{} })
}

func (p *player) errandText() string {
	switch {
	case p.errand == nil:
		return ""
	case !p.searching():
		return "Sending to the farm…"
	}
	text := fmt.Sprintf("Searching, %.1f s left", max(0, p.session.SearchTime-time.Since(p.errand.began)).Seconds())
	if score := p.errand.score.Load(); score != nil {
		text += "; found " + p.Info.FormatScore(*score)
	}
	return text
}

func (p *player) canSearch() bool {
	return p.errand == nil && p.session.Search != nil && len(p.tape.scene.Controls()) > 0
}

func (p *player) startSearch() tea.Cmd {
	if !p.canSearch() {
		return bell
	}
	next := &errand{isSearch: true}
	from := p.tape.scene.Answer()
	search := p.session.Search
	direction := p.Info.Direction
	scored := func(score int64) {
		if best := next.score.Load(); best == nil || direction.Better(score, *best) {
			next.score.Store(&score)
		}
	}
	p.searchedFrom = p.tape.position()
	wait := p.start(next, func(ctx context.Context) tea.Msg {
		var s searched
		func() {
			defer problemfile.Contain(&s.err)
			s.answer, s.found, s.err = search(ctx, from, scored)
		}()
		return s
	})
	return tea.Batch(wait, p.pulse())
}

func (p *player) takeFind(s searched) {
	p.errand = nil
	p.camera.roaming = false
	from := p.searchedFrom
	p.tape.restore(from) // The mouse may have wound the tape meanwhile.
	if s.err != nil {
		p.warn("No search: %v", s.err)
		return
	}
	if !s.found {
		p.say("The search found no way to a score from here")
		return
	}
	before, scoredBefore := p.tape.scene.Score()
	inputs, err := p.Problem.Inputs(s.answer)
	if err == nil {
		err = p.tape.load(inputs)
	}
	switch after, _ := p.tape.scene.Score(); {
	case err != nil:
		p.tape.restore(from)
		p.warn("The search's answer cannot be played: %v", err)
	case scoredBefore && !p.Info.Direction.Better(after, before):
		p.tape.restore(from)
		p.say("The search found nothing better from here")
	default:
		p.marks[backMark] = position{p.tape.position().inputs, min(from.at, p.tape.at)}
		p.say("The search scores %s with %s; '' goes back", p.score(), plural.Of(max(0, p.tape.at-from.at), "more move"))
	}
}

func (p *player) startSending() tea.Cmd {
	if p.errand != nil {
		return bell
	}
	answer := p.tape.scene.Answer()
	send := p.session.Send
	return p.start(&errand{}, func(ctx context.Context) tea.Msg {
		receipt, err := send(ctx, answer)
		return sent{receipt, err}
	})
}

func (p *player) takeReceipt(s sent) {
	p.errand = nil
	if s.err != nil {
		p.warn("Not sent: %v", s.err)
	} else {
		p.say("%s", s.receipt)
	}
}
