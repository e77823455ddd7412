package configs

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/pattern"
)

// maxNodes stops aliases from making more than the largest file could spell out.
const maxNodes = LargestFile / 2

func parseYAML(data []byte) (*node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return &node{kind: emptyNode}, nil
	case err != nil:
		return nil, yamlError(err, data)
	}
	for {
		switch err := decoder.Decode(&second); {
		case errors.Is(err, io.EOF):
			return new(yamlConverter).convert(first.Content[0], 0)
		case err != nil:
			return nil, yamlError(err, data)
		case second.Content[0].ShortTag() != "!!null":
			return nil, &syntaxError{second.Line, "a second document", "remove the --- line"}
		}
	}
}

var (
	yamlLine      = pattern.Lazy(`^line (\d+): (.*)`)
	unknownAnchor = pattern.Lazy(`^unknown anchor '(.*)' referenced`)
)

// yamlError recovers the line, which the library gives only within its message,
// and not at all for line 1 or for a stray alias.
func yamlError(err error, data []byte) error {
	const cure = "check the indentation, and quote any value that starts with * or [ or holds a colon"
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if found := yamlLine().FindStringSubmatch(cause); found != nil {
		line, _ = strconv.Atoi(found[1])
		cause = found[2]
	} else if found := unknownAnchor().FindStringSubmatch(cause); found != nil {
		line = lineAt(data, bytes.Index(data, []byte("*"+found[1])))
		cause = "an alias without an anchor"
	}
	return &syntaxError{line, cause, cure}
}

type yamlConverter struct {
	nodes int
}

func (c *yamlConverter) convert(from *yaml.Node, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, tooDeep(from.Line)
	}
	if c.nodes++; c.nodes > maxNodes {
		return nil, &syntaxError{from.Line, "aliases expand to too much", "use fewer of them"}
	}
	switch from.Kind {
	case yaml.AliasNode:
		return c.convert(from.Alias, depth+1)
	case yaml.MappingNode:
		return c.section(from, depth)
	case yaml.SequenceNode:
		list := &node{kind: listNode, line: from.Line}
		for _, child := range from.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.items = append(list.items, item)
		}
		return list, nil
	}
	scalar := &node{kind: textNode, line: from.Line, text: from.Value}
	switch from.ShortTag() {
	case "!!null":
		scalar.kind, scalar.text = emptyNode, ""
	case "!!int", "!!float":
		scalar.kind = numberNode
	case "!!bool":
		scalar.kind = booleanNode
	}
	return scalar, nil
}

func (c *yamlConverter) section(from *yaml.Node, depth int) (*node, error) {
	section := &node{kind: sectionNode, line: from.Line}
	var merged []*node
	for i := 0; i+1 < len(from.Content); i += 2 {
		name := from.Content[i]
		if name.Kind != yaml.ScalarNode {
			return nil, &syntaxError{name.Line, "a key that is not a name", "write KEY: VALUE"}
		}
		content, err := c.convert(from.Content[i+1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case name.ShortTag() != "!!merge":
			section.members = append(section.members, member{name.Value, name.Line, content})
		case content.kind == listNode:
			merged = append(merged, content.items...)
		default:
			merged = append(merged, content)
		}
	}
	return section, merge(section, merged)
}

// merge applies YAML's "<<": a section's own keys win, then earlier donors'.
func merge(section *node, donors []*node) error {
	taken := map[string]bool{}
	noted := 0
	for _, donor := range donors {
		if donor.kind != sectionNode {
			return &syntaxError{donor.line, "<< is given " + string(donor.kind), "give it the alias of a section"}
		}
		for ; noted < len(section.members); noted++ {
			taken[section.members[noted].name] = true
		}
		for _, m := range donor.members {
			if !taken[m.name] {
				section.members = append(section.members, m)
			}
		}
	}
	return nil
}
