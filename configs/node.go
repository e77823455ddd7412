package configs

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

// A nodeKind is the type of a value as the user wrote it. It reads well in "this key is ...".
type nodeKind string

const (
	// untypedNode comes from a flag or variable, so may spell any type.
	untypedNode nodeKind = "an argument"
	emptyNode   nodeKind = "empty"
	textNode    nodeKind = "text"
	numberNode  nodeKind = "a number"
	booleanNode nodeKind = "true or false"
	listNode    nodeKind = "a list"
	sectionNode nodeKind = "a section"
)

// untyped makes a node with no Kind, which no parser does.
func untyped(text string) *yaml.Node { return &yaml.Node{Value: text} }

func kindOf(n *yaml.Node) nodeKind {
	switch n.Kind {
	case 0:
		return untypedNode
	case yaml.MappingNode:
		return sectionNode
	case yaml.SequenceNode:
		return listNode
	}
	switch n.ShortTag() {
	case "!!null":
		return emptyNode
	case "!!int", "!!float":
		return numberNode
	case "!!bool":
		return booleanNode
	}
	return textNode
}

// pairs yields the keys and values of a section in order, doubled keys too.
// Any other node has none.
func pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(name, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// items returns the items of a list. Any other node has none.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}
