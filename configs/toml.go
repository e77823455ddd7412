package configs

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

// maxBrackets bounds nesting before the TOML library sees it, as the library
// recurses until the stack overflows. Counting needs no knowledge of strings
// and comments, and no real config comes near it.
const maxBrackets = 50000

// positioned is an error of the TOML library that knows its place.
type positioned interface {
	error
	Position() (line, column int)
}

// parseTOML calls viper's decoder directly: ReadConfig would go on to merge
// keys that differ only in case.
func parseTOML(data []byte) (*node, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, &syntaxError{0, fmt.Sprintf("more than %d brackets", maxBrackets), "check the nesting, or use YAML"}
	}
	decoder, err := viper.NewCodecRegistry().Decoder("toml")
	if err != nil {
		return nil, err
	}
	decoded := map[string]any{}
	if err := decoder.Decode(data, decoded); err != nil {
		broken := &syntaxError{cause: strings.TrimPrefix(err.Error(), "toml: "), cure: "write each key once, as KEY = VALUE, with text and durations in quotes"}
		if place, ok := errors.AsType[positioned](err); ok {
			broken.line, _ = place.Position()
		}
		return nil, broken
	}
	return convertTOML(decoded, 0)
}

func convertTOML(decoded any, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, tooDeep(0)
	}
	switch decoded := decoded.(type) {
	case map[string]any:
		section := &node{kind: sectionNode}
		for _, name := range slices.Sorted(maps.Keys(decoded)) {
			content, err := convertTOML(decoded[name], depth+1)
			if err != nil {
				return nil, err
			}
			section.members = append(section.members, member{name: name, value: content})
		}
		return section, nil
	case []any:
		list := &node{kind: listNode}
		for _, child := range decoded {
			item, err := convertTOML(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.items = append(list.items, item)
		}
		return list, nil
	case int64, float64:
		return &node{kind: numberNode, text: fmt.Sprint(decoded)}, nil
	case bool:
		return &node{kind: booleanNode, text: fmt.Sprint(decoded)}, nil
	}
	return &node{kind: textNode, text: fmt.Sprint(decoded)}, nil
}
