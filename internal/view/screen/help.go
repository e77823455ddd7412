package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

var commonHelp = []hint{
	{"Shift-← →", "10 moves back or forward"},
	{"PgUp PgDn", "10% back or forward"},
	{"Home End", "the start, the end"},
	{"H J K L", "scroll"},
	{"w", "whole board, and back"},
	{"click", "name a cell; jump on the bar"},
	{"drag wheel", "scroll"},
	{"Ctrl-wheel", "zoom"},
}

// helpPage shows as many hints as fit, from helpTop on.
func (v *viewport) helpPage(hints []hint) []string {
	widest := 0
	for _, h := range hints {
		widest = max(widest, ansi.StringWidth(h.keys))
	}
	room := max(1, v.height-2)
	lines := []string{strong.Render("Keys")}
	rest := hints[min(v.helpTop, len(hints)):]
	for _, h := range rest[:min(room, len(rest))] {
		lines = append(lines, strings.Repeat(" ", widest-ansi.StringWidth(h.keys))+strong.Render(printable(h.keys))+gap+printable(h.does))
	}
	prompt := "Any key goes back"
	if len(rest) > room {
		prompt = "Any key shows more"
	}
	return append(exactly(lines, room+1), faint.Render(prompt))
}

// turnHelpPage takes a key while the help is shown.
func (v *viewport) turnHelpPage(key string, hints []hint) {
	v.helpTop += max(1, v.height-2)
	v.showingHelp = v.helpTop < len(hints) && key != "q" && key != "esc"
}
