package bot

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/internal/process"
)

// Command splits a command line into a program that exists and its arguments.
// Quotes keep spaces, and no other character is special, so that Windows paths
// need no escapes. A line that names a program as a whole needs no quotes.
func Command(line string) ([]string, error) {
	if _, err := exec.LookPath(line); err == nil {
		return []string{line}, nil
	}
	args, err := words(line)
	if err != nil {
		return nil, err
	}
	args = process.Resolve(args)
	if _, err := exec.LookPath(args[0]); errors.Is(err, exec.ErrDot) {
		return nil, fmt.Errorf("write ./%s for the program in this folder", args[0])
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", args[0], errors.Unwrap(err))
	}
	return args, nil
}

func words(line string) (all []string, err error) {
	var word strings.Builder
	var quote rune
	begun := false
	for _, char := range line + " " {
		switch {
		case quote != 0 && char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			quote = char
			begun = true
		case quote != 0 || !unicode.IsSpace(char):
			word.WriteRune(char)
			begun = true
		case begun:
			all = append(all, word.String())
			begun = false
			word.Reset()
		}
	}
	switch {
	case quote != 0:
		return nil, fmt.Errorf("the quote %c is not closed", quote)
	case len(all) == 0:
		return nil, errors.New("it is empty")
	}
	return all, nil
}
