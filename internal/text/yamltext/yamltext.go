// Package yamltext parses YAML that people wrote, with errors that name the line and the cure.
package yamltext

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A Fault is what keeps a text from being read as it was meant.
type Fault struct {
	Line        int
	Cause, Cure string
}

// hardSpace finds a no-break space where YAML needs a plain one. It comes with
// text from a web page, and would become part of a key or a value.
var hardSpace = pattern.Lazy(`(?m)^(?:[ -]*|[^#"'\n]*:[ ]*)\x{A0}`)

// Parse returns the top of a text's only document, or nil if it has none.
func Parse(text []byte) (*yaml.Node, *Fault) {
	if at := hardSpace().FindIndex(text); at != nil {
		return nil, &Fault{lineAt(text, at[0]), "a no-break space", "type the line's spaces again"}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var top *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return top, findCurlyQuote(top)
		case err != nil:
			return nil, faultOf(err, text)
		case top == nil:
			top = document.Content[0]
		case document.Content[0].ShortTag() != "!!null":
			return nil, &Fault{document.Line, "a second document", "remove the --- line"}
		}
	}
}

var curlyQuoted = pattern.Lazy(`^[“”„‘’]`)

// findCurlyQuote finds the quotes of a word processor, which YAML would keep as part of the value.
func findCurlyQuote(node *yaml.Node) *Fault {
	if node == nil {
		return nil
	}
	if node.Kind == yaml.ScalarNode && node.Style == 0 && curlyQuoted().MatchString(node.Value) {
		return &Fault{node.Line, "a curly quote", `use plain ones, as in "text"`}
	}
	for _, child := range node.Content {
		if fault := findCurlyQuote(child); fault != nil {
			return fault
		}
	}
	return nil
}

var (
	numberedCause = pattern.Lazy(`^line (\d+): (.*)`)
	unknownAnchor = pattern.Lazy(`^unknown anchor '(.*)' referenced`)
)

// faultOf recovers the line, which the library gives only within its message,
// and not at all for line 1 or for a stray alias.
func faultOf(err error, text []byte) *Fault {
	fault := &Fault{1, strings.TrimPrefix(err.Error(), "yaml: "), `indent with spaces, and quote a value that starts with *, [ or { or holds a colon, as in "*.txt"`}
	if found := numberedCause().FindStringSubmatch(fault.Cause); found != nil {
		fault.Line, _ = strconv.Atoi(found[1])
		fault.Cause = found[2]
	} else if found := unknownAnchor().FindStringSubmatch(fault.Cause); found != nil {
		fault.Line = lineAt(text, bytes.Index(text, []byte("*"+found[1])))
		fault.Cause = "an alias without an anchor"
	}
	switch {
	case strings.Contains(fault.Cause, "escape"), strings.Contains(fault.Cause, "hexdecimal"): // The library spells it so.
		fault.Cure = "double each backslash, or use single quotes"
	case strings.HasPrefix(fault.Cause, "did not find expected"): // The library gives the line on which the block began.
		fault.Cause += ", on this line or below it"
	case strings.Contains(fault.Cause, "UTF-8"):
		fault.Line = lineAt(text, bytes.IndexRune(text, utf8.RuneError))
		fault.Cure = "save the file as UTF-8"
	}
	return fault
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, offset)], []byte("\n"))
}
