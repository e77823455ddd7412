package configs

import (
	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/yamltext"
)

// maxNodes stops aliases from making more than the largest file could spell out.
const maxNodes = LargestFile / 2

func parseYAML(data []byte) (*node, error) {
	switch top, fault := yamltext.Parse(data); {
	case fault != nil:
		return nil, &syntaxError{fault.Line, fault.Cause, fault.Cure}
	case top == nil:
		return &node{kind: emptyNode}, nil
	default:
		return new(yamlConverter).convert(top, 0)
	}
}

type yamlConverter struct {
	nodes int
}

func (c *yamlConverter) convert(from *yaml.Node, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, tooDeep(from.Line)
	}
	c.nodes++
	if c.nodes > maxNodes {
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
		scalar.kind = emptyNode
		scalar.text = ""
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
