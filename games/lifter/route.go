package lifter

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// The moves. Opposite steps differ in their lowest bit.
const (
	moveLeft games.Move = iota
	moveRight
	moveUp
	moveDown
	moveWait
	moveShave
)

const (
	// moveLetters holds the command for each move.
	moveLetters = "LRUDWS"
	abortLetter = 'A'
)

// readRoute returns the commands before the first abort, and a warning if the
// answer holds anything but commands and white space.
func readRoute(answer []byte) (commands []byte, warnings []string) {
	var lowerCase, others int
	var firstOther rune
	for _, char := range string(games.PlainText(answer)) {
		switch {
		case isCommand(char):
			commands = append(commands, byte(char))
		case 'a' <= char && char <= 'z' && isCommand(unicode.ToUpper(char)):
			lowerCase++
		case !unicode.IsSpace(char):
			others++
			if others == 1 {
				firstOther = char
			}
		}
	}
	commands, _, _ = bytes.Cut(commands, []byte{abortLetter})

	var ignored []string
	if lowerCase > 0 {
		ignored = append(ignored, plural.Of(lowerCase, "lower-case letter"))
	}
	if others > 0 {
		ignored = append(ignored, fmt.Sprintf("%s (first %q)", plural.Of(others, "unknown character"), firstOther))
	}
	if len(ignored) > 0 {
		warnings = []string{"ignored " + strings.Join(ignored, " and ") + "; the commands are the capitals L, R, U, D, W, S and A"}
	}
	return commands, warnings
}

func moveOf(command byte) games.Move { return games.Move(strings.IndexByte(moveLetters, command)) }

func isCommand(char rune) bool {
	switch char {
	case 'L', 'R', 'U', 'D', 'W', 'S', abortLetter:
		return true
	}
	return false
}
