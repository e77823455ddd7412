// Package yamltext parses YAML that people wrote, with errors that name the line and the cure.
package yamltext

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// hardSpace finds a no-break space where YAML needs a plain one. It comes with
// text from a web page, and would become part of a key or a value.
var hardSpace = pattern.Lazy(`(?m)^(?:[ -]*|[^#"'\n]*:[ ]*)\x{A0}`)

// Parse returns the top of a text's only document, or nil if it has none. The
// text has been through games.PlainText.
func Parse(text []byte) (*yaml.Node, *textcheck.Fault) {
	if fault := textcheck.Printable(text); fault != nil {
		return nil, fault
	}
	if at := hardSpace().FindIndex(text); at != nil {
		return nil, &textcheck.Fault{Line: textcheck.LineAt(text, at[0]), Cause: "a no-break space", Cure: "type the line's spaces again"}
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
			return nil, &textcheck.Fault{Line: document.Line, Cause: "a second document", Cure: "remove the --- line"}
		}
	}
}

var curlyQuoted = pattern.Lazy(`^[“”„‘’]`)

// findCurlyQuote finds the quotes of a word processor, which YAML would keep as part of the value.
func findCurlyQuote(node *yaml.Node) *textcheck.Fault {
	if node == nil {
		return nil
	}
	if node.Kind == yaml.ScalarNode && node.Style == 0 && curlyQuoted().MatchString(node.Value) {
		return &textcheck.Fault{Line: node.Line, Cause: "a curly quote", Cure: `use plain ones, as in "text"`}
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
// and not at all for line 1 or for an alias without an anchor. The line may be
// that on which the faulty block begins.
func faultOf(err error, text []byte) *textcheck.Fault {
	fault := &textcheck.Fault{
		Line:  1,
		Cause: strings.TrimPrefix(err.Error(), "yaml: "),
		Cure:  `from this line on, indent with spaces, put a space after each key's colon, and quote a value that starts with *, [ or { or holds a colon or \, as in '*.txt'`,
	}
	if found := numberedCause().FindStringSubmatch(fault.Cause); found != nil {
		fault.Line, _ = strconv.Atoi(found[1])
		fault.Cause = found[2]
	} else if found := unknownAnchor().FindStringSubmatch(fault.Cause); found != nil {
		fault.Line = textcheck.LineAt(text, bytes.Index(text, []byte("*"+found[1])))
	}
	return fault
}
