// Package screen shows any game's frames in a terminal: it replays answers, and
// lets a person play. It knows nothing of farms or files.
//
//	replay.go, flipbook.go               a replay, on a terminal or as plain text
//	play.go, playview.go, background.go  playing by hand, with searches and uploads in the background
//	viewport.go, mouse.go, timeline.go   what both share: keys, the mouse, and seeking among the inputs
//	layout.go, panel.go, help.go         what goes where in the window
//	camera.go, board.go, shapes.go       the part of the board in sight, and its cells and shapes
//	canvas.go, text.go                   characters and lines
package screen

import (
	"context"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/evofarm/evofarm/games"
)

// A Subject is the problem on the screen.
type Subject struct {
	Title   string
	Info    games.Info
	Problem games.Visible
	// Unscored is for a recorded match.
	Unscored bool
}

// A Terminal is where a view runs.
type Terminal struct {
	Keyboard, Display *os.File
	// Environment is in the form of os.Environ.
	Environment []string
	NoColour    bool
}

// run shows a view until it quits or ctx ends, and leaves the terminal as it was.
func (t Terminal) run(ctx context.Context, view tea.Model) error {
	options := []tea.ProgramOption{
		tea.WithInput(t.Keyboard), tea.WithOutput(t.Display), tea.WithEnvironment(t.Environment), tea.WithoutSignalHandler(),
	}
	if t.NoColour {
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(view, options...)
	defer context.AfterFunc(ctx, func() { program.Send(tea.Quit()) })()
	_, err := program.Run()
	return err
}

var bell = tea.Raw("\a")

func bellUnless(done bool) tea.Cmd {
	if done {
		return nil
	}
	return bell
}
