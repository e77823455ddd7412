package cli

import (
	"errors"
	"io"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/evofarm/evofarm/internal/view/screen"
	"golang.org/x/term"
)

// isTerminal takes an io.Reader or an io.Writer.
func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// openTerminal draws on the first of some outputs that is a terminal. If standard
// input is not one too, as when it brought a file, it opens /dev/tty for the keys.
func (p Process) openTerminal(outputs ...io.Writer) (terminal screen.Terminal, release func(), ok bool) {
	terminal = screen.Terminal{Environment: p.Environment, NoColour: p.variable("NO_COLOR") != ""}
	for _, output := range slices.Backward(outputs) {
		if isTerminal(output) {
			terminal.Display = output.(*os.File)
		}
	}
	if terminal.Display == nil || p.variable("TERM") == "dumb" {
		return terminal, nil, false
	}
	if isTerminal(p.Stdin) {
		terminal.Keyboard = p.Stdin.(*os.File)
		return terminal, func() {}, true
	}
	keyboard, display, err := tea.OpenTTY()
	terminal.Keyboard = keyboard
	return terminal, func() { _ = errors.Join(keyboard.Close(), display.Close()) }, err == nil
}
