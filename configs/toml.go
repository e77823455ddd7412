package configs

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// maxBrackets bounds nesting before the TOML library sees it, as the library
// recurses until the stack overflows. Counting needs no knowledge of strings
// and comments, and no real config comes near it.
const maxBrackets = 50000

// parseTOML returns nodes without lines, since the library gives one only for a syntax error.
func parseTOML(text []byte) (*yaml.Node, *textcheck.Fault) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, &textcheck.Fault{Cause: fmt.Sprintf("more than %d brackets", maxBrackets), Cure: "check the nesting, or use YAML"}
	}
	decoded := map[string]any{}
	if err := toml.Unmarshal(text, &decoded); err != nil {
		fault := &textcheck.Fault{
			Cause: strings.TrimPrefix(err.Error(), "toml: "),
			Cure:  "write each key once, as KEY = VALUE, with text and durations in quotes",
		}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = located.Position()
		}
		return nil, fault
	}
	return convertTOML(decoded, 0)
}

func convertTOML(decoded any, depth int) (*yaml.Node, *textcheck.Fault) {
	if depth > maxDepth {
		return nil, tooDeep(0)
	}
	n := &yaml.Node{}
	var children []any
	switch decoded := decoded.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, name := range slices.Sorted(maps.Keys(decoded)) {
			children = append(children, name, decoded[name])
		}
	case []any:
		n.Kind = yaml.SequenceNode
		children = decoded
	case float64:
		// fmt.Sprint would give a large or small number an exponent, which a score may not have.
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: strconv.FormatFloat(decoded, 'f', -1, 64)}, nil
	case int64:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: fmt.Sprint(decoded)}, nil
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: fmt.Sprint(decoded)}, nil
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: fmt.Sprint(decoded)}, nil
	}
	for _, child := range children {
		converted, fault := convertTOML(child, depth+1)
		if fault != nil {
			return nil, fault
		}
		n.Content = append(n.Content, converted)
	}
	return n, nil
}
