package screen

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
)

var arrows = map[string]string{"left": "←", "right": "→", "up": "↑", "down": "↓"}

// keysOf writes a control's keys as they are on a keyboard.
func keysOf(control games.Control) []string {
	keys := slices.Clone(control.Keys)
	for i, key := range keys {
		if arrow, ok := arrows[key]; ok {
			keys[i] = arrow
		}
	}
	return keys
}

// ownKeys lists those of the player's keys that would do something now.
func (p *player) ownKeys() (hints []hint) {
	for _, key := range []struct {
		hint
		valid bool
	}{
		{hint{"-", "undo"}, p.timeline.at > 0},
		{hint{"+", "redo"}, !p.timeline.atEnd()},
		{hint{"g", "search"}, p.canSearch()},
		{hint{"p", "send"}, p.task == nil},
		{hint{"m", "mark"}, true},
		{hint{"'", "jump"}, len(p.marks) > 0},
		{hint{"w", "whole"}, !p.camera.fits(p.camera.zoom)},
		{hint{"HJKL", "scroll"}, !p.camera.fits(p.camera.zoom)},
	} {
		if key.valid {
			hints = append(hints, key.hint)
		}
	}
	return hints
}

func (p *player) help() (hints []hint) {
	for _, control := range p.timeline.scene.Controls() {
		hints = append(hints, hint{strings.Join(keysOf(control), " "), control.Help})
	}
	return slices.Concat(hints, []hint{
		{"- +", "undo, redo"},
		{"m KEY", "mark this position"},
		{"' KEY", "jump to a mark"},
		{"g", "search from here"},
		{"p", "send the farm this position"},
	}, commonHelp, []hint{{"q", "quit, with the best route"}})
}

func (p *player) View() tea.View { return p.view(p.overlay) }

func (p *player) overlay() overlay {
	var moves []hint
	var firstKeys []string
	for _, control := range p.timeline.scene.Controls() {
		if keys := keysOf(control); len(keys) > 0 {
			moves = append(moves, hint{strings.Join(keys, " "), control.Help})
			firstKeys = append(firstKeys, keys[0])
		}
	}
	o := overlay{keys: [][]hint{moves, p.ownKeys()}, brief: p.ownKeys(), notice: notice{text: p.taskText()}}
	if len(moves) > 0 {
		// Only names of several letters need spaces between them.
		keys := strings.Join(firstKeys, "")
		if len([]rune(keys)) > len(firstKeys) {
			keys = strings.Join(firstKeys, " ")
		}
		o.brief = slices.Insert(o.brief, 0, hint{keys, "play"})
	}
	if p.scored {
		o.status = labelled("best", p.Info.FormatScore(p.bestScore))
	}
	switch {
	case p.showingHelp:
		o.help = p.help()
	case p.searching():
		o.brief = []hint{{"any key", "stop here"}}
		o.modal = true
	case p.prompt != "":
		o.brief = []hint{{"Esc", "cancel"}}
		o.modal = true
		o.notice = notice{text: p.promptText()}
	}
	if o.modal {
		o.keys = [][]hint{nil, o.brief}
	}
	return o
}
