package games_test

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestPlainText(t *testing.T) {
	for _, test := range []struct{ name, data, want string }{
		{"empty", "", ""},
		{"already plain", "é\nb\n", "é\nb\n"},
		{"CRLF", "a\r\nb\r\n", "a\nb\n"},
		{"CRLF converted twice", "a\r\r\nb", "a\nb"},
		{"bare CR", "a\rb\r", "a\nb\n"},
		{"bare CR, and a last LF", "a\rb\r\rc\n", "a\nb\n\nc\n"},
		{"LF before CR", "a\n\rb\n\r", "a\nb\n"},
		{"UTF-8 mark", "\xEF\xBB\xBFa\n", "a\n"},
		{"UTF-16LE", "\xFF\xFE\xE9\x00\r\x00\n\x00", "é\n"},
		{"UTF-16BE", "\xFE\xFF\x00\xE9\x00\r\x00\n", "é\n"},
		{"no mark", "a\x00\xE9\x00", "a\x00\xE9\x00"},
		{"only a mark", "\xFF\xFE", ""},
	} {
		data := []byte(test.data)
		if got := string(games.PlainText(data)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		if string(data) != test.data {
			t.Errorf("%s: the input was changed to %q", test.name, data)
		}
	}
}
