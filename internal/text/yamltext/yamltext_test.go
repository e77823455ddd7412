package yamltext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/text/yamltext"
)

func TestTypographyWithinAValueOrCommentStays(t *testing.T) {
	for text, want := range map[string]string{
		"a: \"“x”\"":               "“x”",
		"a: r’lyeh":                "r’lyeh",
		"a: \"b:\u00A0c\"":         "b:\u00A0c",
		"a: x # “note”:\u00A0y":    "x",
		"---\na: x\n---\n# none\n": "x",
	} {
		if top, fault := yamltext.Parse([]byte(text)); fault != nil || top.Content[1].Value != want {
			t.Errorf("%q: got %v, %v", text, top, fault)
		}
	}
}

func TestFaultsNameTheLineAndTheCure(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\u00A0\u00A0b: 1":   "2 a no-break space",
		"a: 1\nb:\u00A02":        "2 a no-break space",
		"a:\n  -\u00A0b":         "2 a no-break space",
		"a: 1\nb: [c, “*.txt”]":  "2 a curly quote",
		"a: 1\nb: *txt":          "2 unknown anchor 'txt'",
		"a:\n\tb: 1":             "indent with spaces",
		`a: "C:\Users"`:          "1 did not find expected hex",
		`a: "C:\maps"`:           "1 found unknown escape",
		"a: 1\nb: 2 # caf\xE9\n": "2 a byte that is not text",
		"a: caf\xE9 noir\n":      "save the file as UTF-8",
		"a:\n  b: 1\n  - c":      "from this line on",
		"a\x00:\x00":             "UTF-16 with no byte order mark",
		"a: 1\n---\nb: 2":        "2 a second document",
	} {
		if _, fault := yamltext.Parse([]byte(text)); fault == nil || !strings.Contains(fmt.Sprintf("%d %v", fault.Line, fault), want) {
			t.Errorf("%q: got %v, want %s", text, fault, want)
		}
	}
}
