package bot

import (
	"slices"
	"testing"
)

func TestWords(t *testing.T) {
	for line, want := range map[string][]string{
		"  python3  bot.py ":            {"python3", "bot.py"},
		`"my bot" 'it"s' a"b c"d ''`:    {"my bot", `it"s`, "ab cd", ""},
		`C:\bots\a.exe $HOME; rm * > x`: {`C:\bots\a.exe`, "$HOME;", "rm", "*", ">", "x"},
		`bot "open`:                     nil,
		" ":                             nil,
	} {
		if got, err := words(line); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s gives %q, %v", line, got, err)
		}
	}
}
