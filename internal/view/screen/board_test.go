package screen

import (
	"math"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

var trueColour = tea.ColorProfileMsg{Profile: colorprofile.TrueColor}

var comb = sketch{
	legend: games.Legend{Width: 3, Height: 3, Hexagonal: true, Looks: []games.Look{{Glyph: '.'}, {Glyph: '#', Figure: games.Square}}},
	frame: games.Frame{
		Cells:  []uint8{1, 0, 0, 0, 1, 0, 0, 0, 1},
		Shapes: []games.Shape{{Figure: games.Ring, At: games.Point{X: 2, Y: 1}, Size: 0.5}},
	},
}

var drawing = sketch{
	legend: games.Legend{Width: 40, Height: 4},
	frame: games.Frame{Shapes: []games.Shape{
		{Figure: games.Line, At: games.Point{X: -1e9}, To: games.Point{X: 1e9}},
		{Figure: games.Square, At: games.Point{X: 1, Y: 2}, Size: 3},
		{Figure: games.Ring, At: games.Point{X: 5, Y: 2}, Size: 3},
		{Figure: games.Disc, At: games.Point{X: 8, Y: 2}, Size: 0.1},
		{Figure: games.Letter, At: games.Point{X: 11, Y: 2}, Text: "a\x1bc"},
		{Figure: games.Disc, At: games.Point{X: math.NaN()}, Size: math.Inf(1)},
	}},
}

func TestFlipBooksOfEachKindOfBoard(t *testing.T) {
	const rule = "\n----------------------------------------\n"
	flooded := mine(t, "R\\L\n\nWater 1\n")
	for want, playback := range map[string]Playback{
		"R\\L\nturn 0  lambdas 0/1  rocks falling 0  wet 0/10  score 0" + rule +
			" RO\nturn 1  lambdas 1/1  rocks falling 0  wet 1/10  score 49" + rule +
			"  R\nturn 2  lambdas 1/1  rocks falling 0  wet 1/10  score 73\nThe robot has left by the lift" + rule: {
			Subject: flooded, Inputs: inputsOf(t, flooded, "RR"),
		},
		"# . .\n . # ○\n. . #" + rule: {Subject: comb.subject()},
		strings.Repeat("⠤", 80) + "\n⣿⣿⣿⣿⣿⣿  ⢠⠒⠉⠉⠒⡄\n⣿⣿⣿⣿⣿⣿  ⡇    ⢸  ●    a?c\n⣿⣿⣿⣿⣿⣿  ⠘⠤⣀⣀⠤⠃" + rule: {Subject: drawing.subject()},
	} {
		var book, got strings.Builder
		if err := FlipBook(t.Context(), &book, playback); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(book.String()) {
			got.WriteString(strings.TrimRight(line, " \n") + "\n")
		}
		if got.String() != want {
			t.Errorf("got\n%s\nwant\n%s", &got, want)
		}
	}
}

func TestWaterShowsWithAndWithoutColour(t *testing.T) {
	u, _ := playing(t, Session{Subject: mine(t, "R..\n...\n...\n\nWater 1\n")})
	for _, profile := range []colorprofile.Profile{colorprofile.ASCII, colorprofile.TrueColor} {
		lines := strings.Split(u.send(tea.ColorProfileMsg{Profile: profile}).view.Content, "\n")
		if dry, wet := lines[u.view.Cursor.Y+1], lines[u.view.Cursor.Y+2]; dry == wet || strings.Contains(wet, "38;2") != (profile == colorprofile.TrueColor) {
			t.Errorf("with %v, a dry row is %q and a wet one %q", profile, dry, wet)
		}
	}
}

func TestNoGlyphVanishesInSixteenColours(t *testing.T) {
	b := newBoard(mine(t, hall).Problem.Legend())
	b.adapt(colorprofile.ANSI)
	shown := func(c games.Colour) any {
		return colorprofile.ANSI.Convert(lipgloss.RGBColor{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c)})
	}
	for _, l := range b.looks[:len(b.Looks)] {
		if l.Figure != games.Blank && shown(l.Ink) == shown(l.Ground) {
			t.Errorf("%s cannot be seen", l.Name)
		}
	}
}

func TestEveryViewFitsAnyWindow(t *testing.T) {
	testenv.Slow(t)
	broken := sketch{
		legend: games.Legend{Width: 2, Height: 1, Looks: []games.Look{{Glyph: '\x1b'}}},
		frame:  games.Frame{Cells: []uint8{0, 9}, Focus: games.Point{X: math.NaN(), Y: 1e30}, Banner: "a\nb\a", Facts: []games.Fact{{Label: "地図", Value: "\r"}}},
	}
	for _, subject := range []Subject{mine(t, hall), mine(t, field(200, 150)), comb.subject(), drawing.subject(), broken.subject()} {
		subject.Title = strings.Repeat("地図\n", 30)
		for _, size := range [][2]int{{1, 1}, {7, 3}, {40, 12}, {80, 24}, {131, 40}} {
			for _, view := range []tea.Model{newReplay(Playback{Subject: subject}), newPlayer(t.Context(), Session{Subject: subject, Warning: strings.Repeat("long ", 40)})} {
				u := sitAt(t, view, size[0], size[1])
				for i, key := range strings.Fields("esc w w + + + + - - - - - - - - J L m esc ? esc") {
					u.press(key)
					if i == 1 {
						u.send(trueColour)
					}
					if screen := u.screen(); lipgloss.Width(screen) > size[0] || lipgloss.Height(screen) != size[1] || strings.ContainsAny(screen, "\x1b\a\r") {
						t.Fatalf("after key %d, this does not fill %v:\n%s", i, size, screen)
					}
				}
			}
		}
	}
}
