package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A SyntaxError says where a text stops being JSON. Its message leaves out the
// line, since the text may itself be one line of a file.
type SyntaxError struct {
	Line        int
	Cause, Cure string
}

func (e *SyntaxError) Error() string { return "it is not valid JSON: " + e.Cause + "; " + e.Cure }

const endsTooSoon = "it ends too soon"

// CheckSyntax returns nil for valid JSON.
func CheckSyntax(text []byte) *SyntaxError {
	if json.Valid(text) {
		return nil
	}
	// The error's offset is then past the text only if the text ends too soon.
	padded := slices.Concat(text, []byte{0})
	broken, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(padded, new(json.RawMessage)))
	before, rest := text[:broken.Offset-1], text[broken.Offset-1:]
	if len(bytes.TrimSpace(rest)) == 0 {
		return &SyntaxError{lastLine(bytes.TrimRight(before, " \t\n")), endsTooSoon, "close each quote and bracket, or copy it again"}
	}
	char, _ := utf8.DecodeRune(rest)
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &SyntaxError{lastLine(before), fmt.Sprintf("%q in column %d", char, column), cureOf(bytes.TrimSpace(before), char, broken.Error())}
}

// CheckLine is CheckSyntax for one of many JSON lines.
func CheckLine(line []byte) error {
	broken := CheckSyntax(line)
	if broken == nil {
		return nil
	}
	if broken.Cause == endsTooSoon {
		broken.Cure = "each line must hold one whole object"
	}
	return broken
}

func lastLine(text []byte) int { return 1 + bytes.Count(text, []byte("\n")) }

// cureOf knows the slips of those who type JSON, or paste it from a document.
func cureOf(before []byte, char rune, complaint string) string {
	switch {
	case strings.Contains(complaint, "escape"):
		return "double each backslash"
	case strings.Contains(complaint, "exceeded max depth"):
		return "nest it less deeply"
	case char == '/' || char == '#':
		return "remove the comment"
	case (char == '}' || char == ']') && bytes.HasSuffix(before, []byte(",")):
		return "remove the comma before it"
	case char != '"' && unicode.Is(unicode.Quotation_Mark, char):
		return `use plain double quotes, as in "name"`
	case json.Valid(before):
		return "more follows the first value, so remove that"
	case char > unicode.MaxASCII && !unicode.IsLetter(char):
		return "remove it, or type it again in plain text"
	}
	return "check the commas, quotes and brackets"
}
