package games

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// PlainText undoes what editors and shells do to a text file. A byte order mark
// decides the encoding, and all else is UTF-8. The result is UTF-8 with no mark,
// and its lines end with a bare line feed.
// The result may share memory with data.
func PlainText(data []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	if !bytes.Contains(data, []byte("\r")) {
		return data
	}
	// A carriage return ends a line by itself, unless it is beside a line feed.
	plain := make([]byte, 0, len(data))
	for line := range bytes.Lines(data) {
		text, ended := bytes.CutSuffix(line, []byte("\n"))
		if ended {
			text = bytes.TrimRight(text, "\r")
		}
		if len(plain) > 0 {
			text = bytes.TrimLeft(text, "\r")
		}
		plain = append(plain, bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))...)
		if ended {
			plain = append(plain, '\n')
		}
	}
	return plain
}
