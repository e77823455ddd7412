// Package textcheck says why bytes are not text. Its input has been through games.PlainText.
package textcheck

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// A Fault keeps a text from being read. Line is 0 if the fault has no one place.
type Fault struct {
	Line        int
	Cause, Cure string
}

// Error leaves out the line, which callers join to the file's name.
func (f *Fault) Error() string { return f.Cause + "; " + f.Cure }

// ZeroByte finds a zero byte, which no text in UTF-8 has. It returns nil if there is none.
func ZeroByte(text []byte) *Fault {
	offset := bytes.IndexByte(text, 0)
	if offset < 0 {
		return nil
	}
	return &Fault{LineAt(text, offset), "it has zero bytes, so it is binary, or UTF-16 with no byte order mark", "save text as UTF-8"}
}

// Printable finds broken UTF-8 or a control character, which parsers report
// without a line or replace in silence. It returns nil if there is neither.
func Printable(text []byte) *Fault {
	if fault := ZeroByte(text); fault != nil {
		return fault
	}
	for offset := 0; offset < len(text); {
		char, size := utf8.DecodeRune(text[offset:])
		if char == utf8.RuneError && size == 1 || unicode.IsControl(char) && char != '\n' && char != '\t' {
			return &Fault{LineAt(text, offset), "a byte that is not text", "save the file as UTF-8"}
		}
		offset += size
	}
	return nil
}

// LineAt returns the line of the byte at offset, counting from 1.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, offset)], []byte("\n"))
}
