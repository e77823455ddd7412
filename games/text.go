package games

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// PlainText undoes what editors and shells do to a text file. It drops a byte
// order mark, turns UTF-16 into UTF-8, and ends lines with a bare line feed.
// The result may share memory with data.
func PlainText(data []byte) []byte {
	if order, ok := utf16Order(data); ok {
		if decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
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
		if plain = append(plain, bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))...); ended {
			plain = append(plain, '\n')
		}
	}
	return plain
}

// utf16Order recognises UTF-16 by its byte order mark or, failing that, by the
// zero byte that goes with a first character in ASCII.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	if len(data) < 2 || len(data)%2 != 0 {
		return order, false
	}
	switch first, second := data[0], data[1]; {
	case first == 0xFF && second == 0xFE, first != 0 && second == 0:
		return unicode.LittleEndian, true
	case first == 0xFE && second == 0xFF, first == 0 && second != 0:
		return unicode.BigEndian, true
	}
	return order, false
}
