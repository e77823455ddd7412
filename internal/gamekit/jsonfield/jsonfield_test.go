package jsonfield_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

func readSpeed(text string) (float64, error) {
	document := jsonfield.Read([]byte(text))
	speed := document.ObjectOf("about", "speed")("speed").Number(0, 9)
	return speed, document.Err()
}

func TestFormsOfOneDocument(t *testing.T) {
	for _, text := range []string{
		`{"speed":2.5}`,
		"\uFEFF\r\n{\r\n\t\"speed\": 25e-1\r\n}\r\n",
		"{\"about\": \"caf\xE9\", \"speed\": 2.5}",
		`{"about": {"speed": 1, "speed": 2}, "speed": 2.5}`,
	} {
		if speed, err := readSpeed(text); speed != 2.5 || err != nil {
			t.Errorf("%q: got %v, %v", text, speed, err)
		}
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                        "it is empty",
		"{\"speed\": 1,\n}":          "line 2: it is not valid JSON: unexpected '}' in column 1",
		"{\n  // fast\n}":            "line 2: it is not valid JSON: unexpected '/' in column 3",
		`{“speed”: 1}`:               "'“' in column 2; use plain double quotes",
		`{'speed': 1}`:               "use plain double quotes",
		"{\"é\":\u00A01}":            `'\u00a0' in column 6`,
		`{"about": "C:\maps"}`:       "'m' in column 15",
		"{\"speed\": 1\n\n":          "line 1: it is not valid JSON: it ends too soon",
		`{"about": "cut`:             "it ends too soon",
		"{}\n{}":                     "line 2: it is not valid JSON: unexpected '{' in column 1",
		"{}\x00":                     "UTF-16 with no byte order mark",
		`{"speed": 2,5}`:             "'5' in column 13",
		`{"speed": "2,5"}`:           `speed: is not a number from 0 to 9, but the text "2,5"`,
		`{"speed": 1, "speed": 2.5}`: "speed: is given twice; keep one",
		`{"Speed": 1}`:               "Speed: is unknown; choose from about, speed",
	} {
		if _, err := readSpeed(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnObjectSpreadOverLines(t *testing.T) {
	if err := jsonfield.CheckLine([]byte("{")); !strings.Contains(fmt.Sprint(err), "each line must hold one whole object") {
		t.Errorf("got %v", err)
	}
	if err := jsonfield.CheckLine([]byte("{}")); err != nil {
		t.Error(err)
	}
}
