// Package pattern has regular expressions that are compiled on first use, since
// a contest's clock counts the program's start.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that compiles the expression once, and panics if it is wrong.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Word is the form of names that go into keys: those of games, events and weights, and IDs.
var Word = Lazy(`^[a-z0-9_]+$`)

// DesktopLitter matches the names, other than hidden ones, of what Windows, macOS and office programs leave in folders.
var DesktopLitter = Lazy(`(?i)^(thumbs\.db|desktop\.ini|__MACOSX|Icon\r|~\$.*|.*Zone\.Identifier)$`)
