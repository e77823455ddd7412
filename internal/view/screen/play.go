package screen

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Session is a game to be played by hand.
type Session struct {
	Subject
	// Inputs are made first, and can be undone like any others.
	Inputs []games.Input
	// Warning, unless it is empty, is shown at the start.
	Warning string

	// Search returns the best answer that it finds, within SearchTime, to begin
	// with the given one. It tells of scores on the way, and returns early when
	// ctx ends. It is nil if the game cannot be searched from a position.
	Search     func(ctx context.Context, from []byte, scored func(int64)) (found []byte, ok bool, err error)
	SearchTime time.Duration
	// Send gives a position to the farm, and says what became of it.
	Send func(ctx context.Context, answer []byte) (string, error)
}

// A Result is the best position of a session or, if none had a score, the last.
type Result struct {
	Answer []byte
	// Picture is plain text that fits the window.
	Picture []string
	// Unseen is how a search or an upload ended, if it ended after the screen closed.
	Unseen string
}

// Play lets the user play until they quit or ctx ends. Even with an error, there
// is a result unless its Picture is nil.
func Play(ctx context.Context, terminal Terminal, session Session) (result Result, err error) {
	defer problemfile.Contain(&err)
	p := newPlayer(ctx, session)
	err = terminal.run(ctx, p)
	result, failure := p.finish()
	return result, errors.Join(err, failure)
}

type player struct {
	viewport
	background
	marks map[string]position
	// prompt is the key that waits for a mark's name, if any does.
	prompt string
	// searchedFrom is where the latest search began.
	searchedFrom position

	best      position
	bestScore int64
	scored    bool
}

// The marks that the player sets by itself.
const (
	// backMark is where the latest jump or search began, as in vi.
	backMark = "'"
	// bestMark is the best position, unless that is the start.
	bestMark = "*"
)

func newPlayer(ctx context.Context, session Session) *player {
	p := &player{viewport: newViewport(session.Subject), background: newBackground(ctx, session), marks: map[string]position{}}
	p.timeline.reached = p.noteScore
	p.noteScore()
	if refusal := p.timeline.load(session.Inputs); refusal != nil {
		p.warn("Move %d is refused: %v", p.timeline.at+1, refusal)
	} else if session.Warning != "" {
		p.warn("%s", session.Warning)
	}
	return p
}

func (p *player) noteScore() {
	if score, ok := p.timeline.scene.Score(); ok && (!p.scored || p.Info.Direction.Better(score, p.bestScore)) {
		p.best = p.timeline.position()
		p.bestScore = score
		p.scored = true
		if p.best.at > 0 {
			p.marks[bestMark] = p.best
		}
	}
}

// finish plays the best position afresh, as a panic may have left the timeline's scene broken.
func (p *player) finish() (result Result, err error) {
	defer problemfile.Contain(&err)
	if outcome := p.awaitTask(); outcome != nil {
		p.Update(outcome)
		result.Unseen = p.notice.text
	}
	if !p.scored {
		p.best = p.timeline.position()
	}
	scene := p.Problem.NewScene()
	for _, input := range p.best.inputs[:p.best.at] {
		if err := scene.Play(input); err != nil {
			return result, err
		}
	}
	const rowsOfText = 8
	result.Answer = scene.Answer()
	result.Picture = newPrinter(p.Subject).print(scene, p.width, max(p.height-rowsOfText, p.height/2, 1))
	return result, nil
}

func (p *player) Init() tea.Cmd { return nil }

func (p *player) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.KeyPressMsg:
		return p, p.press(message.String())
	case redrawTick:
		return p, p.scheduleRedraw()
	case searchResult:
		p.applySearchResult(message)
	case sendResult:
		p.showSendResult(message)
	default:
		p.update(message)
	}
	return p, nil
}

func (p *player) press(key string) tea.Cmd {
	p.notice = notice{}
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case p.searching():
		p.task.stop()
		if key == "q" {
			return tea.Quit
		}
		return nil
	case p.showingHelp:
		p.turnHelpPage(key, p.help())
		return nil
	case p.prompt != "":
		return p.answerPrompt(key)
	}
	for _, control := range p.timeline.scene.Controls() {
		if slices.Contains(control.Keys, key) {
			return p.play(control.Input)
		}
	}
	if to, ok := p.jumpTarget(key); ok {
		return p.stepTo(to)
	}
	switch key {
	case "-", "backspace":
		return p.stepTo(p.timeline.at - 1)
	case "+", "=":
		return p.stepTo(p.timeline.at + 1)
	case "m":
		p.prompt = key
		return nil
	case "'":
		if len(p.marks) > 0 {
			p.prompt = key
			return nil
		}
	case "g":
		return p.startSearch()
	case "p":
		return p.startSending()
	}
	return p.viewport.press(key)
}

func (p *player) play(input games.Input) tea.Cmd {
	p.camera.scrolledAway = false
	if err := p.timeline.play(input); err != nil {
		p.warn("%v", err)
		return bell
	}
	return nil
}

func (p *player) stepTo(to int) tea.Cmd {
	p.camera.scrolledAway = false
	return bellUnless(p.seek(to))
}

func (p *player) answerPrompt(name string) tea.Cmd {
	prompt := p.prompt
	p.prompt = ""
	switch mark, known := p.marks[name]; {
	case name == "esc":
	case prompt == "m" && (name == backMark || name == bestMark):
		p.warn("The mark %s is set automatically; choose another key", name)
		return bell
	case prompt == "m":
		p.marks[name] = p.timeline.position()
		p.say("Marked as %s", name)
	case known:
		p.marks[backMark] = p.timeline.position()
		p.camera.scrolledAway = false
		p.timeline.restore(mark)
	default:
		p.warn("There is no mark %s", name)
		return bell
	}
	return nil
}

func (p *player) promptText() string {
	text, list := "Jump to which mark? ", ""
	if p.prompt == "m" {
		text = "Mark with which key? "
		list = "In use: "
	}
	if len(p.marks) == 0 {
		return text
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(p.marks)) {
		names = append(names, name+map[string]string{backMark: " (back)", bestMark: " (best)"}[name])
	}
	return text + list + strings.Join(names, gap)
}
