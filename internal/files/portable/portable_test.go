package portable_test

import (
	"testing"

	"github.com/evofarm/evofarm/internal/files/portable"
)

func TestAnyTextBecomesOneVisibleFile(t *testing.T) {
	for text, want := range map[string]string{
		"café.map": "café.map", "": "_", "..": "_.._", "../up": "_.._up", `C:\x`: "C__x", "tail.": "tail._",
		"nul.txt": "_nul.txt", "null": "null", "__MACOSX": "___MACOSX", "a\xff\n\u202eb": "a___b",
	} {
		if got := portable.Name(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPathsDifferOnEverySystem(t *testing.T) {
	paths := portable.Paths{}
	for _, step := range []struct{ folder, stem, want string }{
		{"", "a_b", "a_b.txt"},
		{"", "a:b", "a_b~2.txt"},
		{"", "A?B", "A_B~3.txt"},
		{"in", "a_b", "in/a_b.txt"},
		{"", "caf\u00e9", "caf\u00e9.txt"},
		{"", "cafe\u0301", "cafe\u0301~2.txt"},
		{"", "i", "i.txt"},
		{"", "ı", "ı~2.txt"},
	} {
		if got := paths.Claim(step.folder, step.stem, ".txt"); got != step.want {
			t.Errorf("%+v: got %q", step, got)
		}
	}
}
