package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/evofarm/evofarm/internal/text/textcheck"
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
	if fault := textcheck.ZeroByte(text); fault != nil {
		return &SyntaxError{fault.Line, fault.Cause, fault.Cure}
	}
	// With one more byte, the error's offset is past the text only if the text ends too soon.
	padded := slices.Concat(text, []byte{0})
	broken, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(padded, new(json.RawMessage)))
	before := text[:broken.Offset-1]
	rest := text[broken.Offset-1:]
	if len(bytes.TrimSpace(rest)) == 0 {
		return &SyntaxError{textcheck.LineAt(text, len(bytes.TrimRight(before, " \t\n"))), endsTooSoon, "close each quote and bracket, or copy it again"}
	}
	char, _ := utf8.DecodeRune(rest)
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &SyntaxError{
		Line:  textcheck.LineAt(text, len(before)),
		Cause: fmt.Sprintf("unexpected %q in column %d", char, column),
		Cure:  "use plain double quotes, and check the commas, brackets and backslashes",
	}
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
