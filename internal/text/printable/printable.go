// Package printable makes text safe to print on a terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text escapes the control characters and invalid bytes in text, and turns tabs into spaces.
func Text(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		switch {
		case char == '\t':
			out.WriteByte(' ')
		case char == utf8.RuneError && size == 1, unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		default:
			out.WriteRune(char)
		}
		text = text[size:]
	}
	return out.String()
}
