package configs

import (
	"bytes"
	"encoding/json"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/textcheck"
	"github.com/evofarm/evofarm/internal/text/yamltext"
)

const (
	// maxDepth is far more than any key needs. It also ends an alias that holds itself.
	maxDepth = 32
	// maxNodes stops aliases from making more than the largest file could spell out.
	maxNodes = LargestFile / 2
)

// parseYAML returns a tree with no aliases and no "<<" keys.
func parseYAML(text []byte) (*yaml.Node, *textcheck.Fault) {
	root, fault := yamltext.Parse(text)
	if fault != nil {
		return nil, fault
	}
	if root == nil {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	return root, new(expander).expand(root, 0)
}

var jsonString = pattern.Lazy(`"(?:[^"\\]|\\.)*"`)

// parseJSON uses the YAML parser, which keeps lines, doubled keys and 64-bit
// numbers. That parser refuses JSON's surrogate pairs and some of its tabs, so
// both are spelt another way first.
func parseJSON(text []byte) (*yaml.Node, *textcheck.Fault) {
	if len(bytes.TrimSpace(text)) > 0 {
		if broken := jsonfield.CheckSyntax(text); broken != nil {
			return nil, &textcheck.Fault{Line: broken.Line, Cause: broken.Cause, Cure: broken.Cure}
		}
	}
	text = jsonString().ReplaceAllFunc(text, func(quoted []byte) []byte {
		var value string
		_ = json.Unmarshal(quoted, &value) // The syntax was checked above.
		return strconv.AppendQuote(nil, value)
	})
	return parseYAML(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")))
}

// An expander replaces aliases and "<<" keys, in place, with what they stand for.
type expander struct {
	nodes int
}

func (e *expander) expand(n *yaml.Node, depth int) *textcheck.Fault {
	if depth > maxDepth {
		return tooDeep(n.Line)
	}
	e.nodes++
	if e.nodes > maxNodes {
		return &textcheck.Fault{Line: n.Line, Cause: "the aliases make the file too large", Cure: "use fewer of them"}
	}
	if kindOf(n) == emptyNode {
		n.Value = "" // It may be spelt ~ or null.
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind != yaml.ScalarNode {
				return &textcheck.Fault{Line: child.Line, Cause: "a key that is not a name", Cure: "write KEY: VALUE"}
			}
			continue
		}
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
		if fault := e.expand(n.Content[i], depth+1); fault != nil {
			return fault
		}
	}
	if n.Kind == yaml.MappingNode {
		return merge(n)
	}
	return nil
}

// merge applies YAML's "<<": a section's own keys win, then those of earlier sources.
func merge(section *yaml.Node) *textcheck.Fault {
	var content, sources []*yaml.Node
	for name, value := range pairs(section) {
		switch {
		case name.ShortTag() != "!!merge":
			content = append(content, name, value)
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	taken := map[string]bool{}
	counted := 0
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return &textcheck.Fault{Line: source.Line, Cause: "<< is given " + string(kindOf(source)), Cure: "give it the alias of a section"}
		}
		for ; counted < len(content); counted += 2 {
			taken[content[counted].Value] = true
		}
		for name, value := range pairs(source) {
			if !taken[name.Value] {
				content = append(content, name, value)
			}
		}
	}
	section.Content = content
	return nil
}

func tooDeep(line int) *textcheck.Fault {
	return &textcheck.Fault{Line: line, Cause: "nested too deeply", Cure: "check the brackets, indentation and aliases"}
}
