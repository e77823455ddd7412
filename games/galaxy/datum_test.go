package galaxy

import (
	"strings"
	"testing"
)

func TestModulationBothWays(t *testing.T) {
	for text, signal := range map[string]string{
		"0":                    "010",
		"-1":                   "10100001",
		"16":                   "0111000010000",
		"-256":                 "101110000100000000",
		"192496425430":         "01111111111100010110011010001101011100101100111010110",
		"-9223372036854775808": "10" + strings.Repeat("1", 16) + "01" + strings.Repeat("0", 63),
		"[]":                   "00",
		"[[]]":                 "110000",
		`{"pair":[1,2]}`:       "110110000101100010",
		"[1,[2,3],4]":          "1101100001111101100010110110001100110110010000",
		`[0,{"pair":[-1,1]}]`:  "110101111101000010110000100",

		`{"pair":[0,{"pair":[[],0]}]}`: "110101100010",
	} {
		if got := string(modulate(nil, datumIn(t, text))); got != signal {
			t.Errorf("%s is modulated as %s, not %s", text, got, signal)
		}
		if got := datumIn(t, `{"signal":"`+signal+`"}`).String(); got != text {
			t.Errorf("%s is demodulated as %s, not %s", signal, got, text)
		}
	}
}

func TestBadData(t *testing.T) {
	for signal, want := range map[string]string{
		"":      "bit 1: the signal ends early",
		"11010": "bit 6: the signal ends early",
		"0000":  "bit 3: the signal goes on",
		"012":   "bit 3: a signal has only 0 and 1",

		"01" + strings.Repeat("1", 16) + "01" + strings.Repeat("0", 63): "does not fit",
		"01" + strings.Repeat("1", 17) + "01" + strings.Repeat("0", 67): "does not fit",
		strings.Repeat("11", 1_000_000):                                 "nests too deep",
	} {
		_, err := demodulate(signal)
		wantError(t, err, want)
	}
	for text, want := range map[string]string{
		"[1.5]":             "1.5 is not a whole number",
		`"1"`:               "data is made of",
		`{"pair":[1]}`:      "data is made of",
		`[{"signal":"00"}]`: "data is made of",
		"1 2":               "'2' in column 3",

		strings.Repeat("[", 1_000_000):                        "not valid JSON",
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000): "nests too deep",
	} {
		_, err := parseDatum([]byte(text))
		wantError(t, err, want)
	}
}
