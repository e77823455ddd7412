package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

var plainWord = pattern.Lazy(`^[\w./:,-]+$`)

// posixWord quotes a word for a shell, if it needs that.
func posixWord(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func posixLine(token, command, url string) string {
	return "EVOFARM_TOKEN=" + posixWord(token) + " " + command + " " + posixWord(url)
}

// powerShellQuote matches the curly quotes too, as PowerShell ends a text at any of them.
var powerShellQuote = pattern.Lazy(`['\x{2018}-\x{201B}]`)

func powerShellLine(token, command, url string) string {
	quote := func(word string) string { return "'" + powerShellQuote().ReplaceAllString(word, "$0$0") + "'" }
	return "$env:EVOFARM_TOKEN = " + quote(token) + "; " + command + " " + quote(url)
}

// programWord starts this program from any folder. It may have another name, or not be on the PATH.
func programWord() string {
	program := os.Args[0]
	if absolute, err := filepath.Abs(program); err == nil && program != filepath.Base(program) {
		program = absolute
	}
	return posixWord(filepath.ToSlash(program))
}
