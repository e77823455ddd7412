package configs

import "fmt"

// A node is something a user wrote, in any format, before it is checked.
// Unlike viper's maps it keeps lines, letter case, empty sections and doubled keys.
type node struct {
	kind nodeKind
	// line is 0 where the format does not tell.
	line    int
	text    string
	items   []*node
	members []member
}

// A member is one key of a section.
type member struct {
	name  string
	line  int
	value *node
}

// A nodeKind reads well in "this key is ...".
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

func untyped(text string) *node {
	return &node{kind: untypedNode, text: text}
}

// maxDepth is far more than any key needs. It also ends an alias that holds itself.
const maxDepth = 32

// A syntaxError is why a file could not be turned into nodes.
type syntaxError struct {
	line        int
	cause, cure string
}

func (e *syntaxError) Error() string {
	return fmt.Sprintf("syntax error: %s; %s", oneLine(clip(e.cause)), e.cure)
}

func tooDeep(line int) error {
	return &syntaxError{line, "nested too deeply", "check the brackets, indentation and aliases"}
}
