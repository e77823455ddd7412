package configs

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/textcheck"
)

// A value has passed its key's checks.
type value struct {
	// yaml and json are its one spelling in each format.
	yaml string
	json json.RawMessage
	// masked is what to show in its place if it holds a secret, and else empty.
	masked string
	store  func(fields)
}

// plain is the value as a flag would give it.
func (v value) plain() string {
	if text, err := strconv.Unquote(v.yaml); err == nil {
		return text
	}
	return v.yaml
}

// A parser checks what a user gave for a key. Its errors name the cure.
type parser func(*yaml.Node) (value, error)

func numberValue(text string, store func(fields)) value {
	return value{yaml: text, json: json.RawMessage(text), store: store}
}

func textValue(text string, field func(fields) *string) value {
	return value{yaml: strconv.Quote(text), json: jsonText(text), store: func(f fields) { *field(f) = text }}
}

// whole is an integer in a range that starts at 0 or above.
func whole[T int | int64 | uint64](minValue, maxValue T, field func(fields) *T) parser {
	want := fmt.Sprintf("a whole number from %d to %d", minValue, maxValue)
	return func(n *yaml.Node) (value, error) {
		number, err := readNumber(n, want)
		if err != nil {
			return value{}, err
		}
		if number != math.Trunc(number) {
			return value{}, fmt.Errorf("%s is a fraction; give %s", clip(n.Value), want)
		}
		exact, err := parseUnsigned(n.Value)
		// A spelling such as 2e5 is only exact up to 2^53.
		if err != nil && number >= 0 && number < 1<<53 {
			exact = uint64(number)
			err = nil
		}
		if err != nil || exact < uint64(minValue) || exact > uint64(maxValue) {
			return value{}, outOfRange(n, want)
		}
		return numberValue(strconv.FormatUint(exact, 10), func(f fields) { *field(f) = T(exact) }), nil
	}
}

// weight is a number from 0 up, with fractions.
func weight(maxValue float64, field func(fields) *float64) parser {
	want := "a number from 0 to " + formatNumber(maxValue)
	return func(n *yaml.Node) (value, error) {
		number, err := readNumber(n, want)
		switch {
		case err != nil:
			return value{}, err
		case number < 0:
			return value{}, fmt.Errorf("%s is negative; give %s", clip(n.Value), want)
		case number > maxValue:
			return value{}, outOfRange(n, want)
		}
		number = math.Abs(number) // -0 must not make a revision of its own.
		return numberValue(formatNumber(number), func(f fields) { *field(f) = number }), nil
	}
}

func duration(maxValue time.Duration, field func(fields) *time.Duration) parser {
	return durationFrom(time.Millisecond, maxValue, field)
}

func durationFrom(minValue, maxValue time.Duration, field func(fields) *time.Duration) parser {
	want := fmt.Sprintf("a duration from %s to %s", formatDuration(minValue), formatDuration(maxValue))
	return func(n *yaml.Node) (value, error) {
		if kindOf(n) != untypedNode && kindOf(n) != textNode && kindOf(n) != numberNode {
			return value{}, wrongType(n, want)
		}
		text := strings.TrimSpace(n.Value)
		if _, err := time.ParseDuration(text + "s"); err == nil && strings.Trim(text, "+-.0123456789") == "" {
			return value{}, fmt.Errorf("%[1]s has no unit; write %[1]ss for seconds, or use ms, m or h", clip(text))
		}
		length, err := time.ParseDuration(text)
		if err != nil {
			return value{}, fmt.Errorf("%q is not a duration; write it like 500ms, 30s or 1h30m", clip(text))
		}
		if length < minValue || length > maxValue {
			return value{}, outOfRange(n, want)
		}
		text = formatDuration(length)
		return value{yaml: text, json: jsonText(text), store: func(f fields) { *field(f) = length }}, nil
	}
}

func oneOf(choices []string, field func(fields) *string) parser {
	want := "one of " + strings.Join(choices, ", ")
	return func(n *yaml.Node) (value, error) {
		if kindOf(n) != untypedNode && kindOf(n) != textNode {
			return value{}, wrongType(n, want)
		}
		if !slices.Contains(choices, n.Value) {
			return value{}, fmt.Errorf("%q is not %s; did you mean %s?", clip(n.Value), want, nearest(n.Value, ".", choices))
		}
		return textValue(n.Value, field), nil
	}
}

func boolean(field func(fields) *bool) parser {
	const want = "true or false"
	return func(n *yaml.Node) (value, error) {
		if kindOf(n) != untypedNode && kindOf(n) != booleanNode {
			return value{}, wrongType(n, want)
		}
		truth, err := strconv.ParseBool(strings.TrimSpace(n.Value))
		if err != nil {
			return value{}, fmt.Errorf("%q is not %s", clip(n.Value), want)
		}
		return numberValue(strconv.FormatBool(truth), func(f fields) { *field(f) = truth }), nil
	}
}

var decimal = pattern.Lazy(`^-?[0-9]{1,19}(\.[0-9]{1,18})?$`)

// target stays text, since only a problem's game knows where its decimal point is.
func target(field func(fields) *string) parser {
	const want = "a score such as 1200 or -3.5, or " + TargetKnown
	return func(n *yaml.Node) (value, error) {
		if kindOf(n) != untypedNode && kindOf(n) != numberNode && kindOf(n) != textNode {
			return value{}, wrongType(n, want)
		}
		text := strings.TrimSpace(n.Value)
		if text != "" && text != TargetKnown && !decimal().MatchString(text) {
			return value{}, fmt.Errorf("%q is not %s", clip(text), want)
		}
		return textValue(text, field), nil
	}
}

func text(field func(fields) *string) parser {
	return func(n *yaml.Node) (value, error) {
		given, err := readText(n)
		return textValue(given, field), err
	}
}

func filePath(field func(fields) *string) parser {
	return func(n *yaml.Node) (value, error) {
		text, err := readPath(n)
		return textValue(text, field), err
	}
}

func folder(field func(fields) *string) parser {
	return func(n *yaml.Node) (value, error) {
		text, err := readPath(n)
		if err != nil {
			return value{}, err
		}
		if text == "" {
			return value{}, errors.New("is empty; name a folder, or . for the current one")
		}
		return textValue(text, field), nil
	}
}

// readPath refuses what would put files in a place that nobody meant.
func readPath(n *yaml.Node) (string, error) {
	text, err := readText(n)
	switch {
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New(`has a control character, as "C:\new" has in double quotes; write the path with forward slashes`)
	case text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`):
		return "", errors.New("starts with ~, which only a shell reads as the home folder; write the path in full")
	}
	return text, err
}

func textList(store func(fields, []string)) parser {
	const want = `a list of texts, such as ["one", "two"]`
	return func(n *yaml.Node) (value, error) {
		if kindOf(n) == untypedNode {
			var fault *textcheck.Fault
			n, fault = splitList(n.Value)
			if fault != nil {
				return value{}, fmt.Errorf("is not a well-formed list; give %s", want)
			}
		}
		if kindOf(n) != listNode {
			return value{}, wrongType(n, want)
		}
		list := make([]string, len(n.Content))
		for i, item := range n.Content {
			var err error
			if list[i], err = readText(item); err != nil {
				return value{}, fmt.Errorf("item %d %w", i+1, err)
			}
		}
		encoded, err := json.Marshal(list)
		return value{yaml: formatList(list), json: encoded, store: func(f fields) { store(f, list) }}, err
	}
}

// splitList reads a list from a flag or variable: either a,b or ["a", "b"].
func splitList(text string) (*yaml.Node, *textcheck.Fault) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[") {
		return parseYAML([]byte(text))
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	if text != "" {
		for item := range strings.SplitSeq(text, ",") {
			list.Content = append(list.Content, untyped(strings.TrimSpace(item)))
		}
	}
	return list, nil
}

// readText never repeats the text in an error, since it may be a secret.
func readText(n *yaml.Node) (string, error) {
	switch kindOf(n) {
	case numberNode, booleanNode:
		return "", fmt.Errorf("is %s, not text; put it in quotes", kindOf(n))
	case listNode, sectionNode:
		return "", wrongType(n, "text")
	}
	if !utf8.ValidString(n.Value) {
		return "", errors.New("is not valid UTF-8; give it in that encoding")
	}
	return n.Value, nil
}

func readNumber(n *yaml.Node, want string) (float64, error) {
	if kindOf(n) != untypedNode && kindOf(n) != numberNode && kindOf(n) != textNode {
		return 0, wrongType(n, want)
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(n.Value), 64)
	if exact, notWhole := parseUnsigned(n.Value); notWhole == nil {
		number = float64(exact)
		err = nil
	}
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a number; give %s", clip(n.Value), want)
	}
	if kindOf(n) == textNode {
		return 0, fmt.Errorf("%q is text, not a number; remove the quotes", clip(n.Value))
	}
	return number, nil
}

// parseUnsigned reads decimal or hexadecimal. A leading zero never means octal.
func parseUnsigned(text string) (uint64, error) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return strconv.ParseUint(digits, 16, 64)
	}
	return strconv.ParseUint(text, 10, 64)
}

func wrongType(n *yaml.Node, want string) error {
	return fmt.Errorf("is %s; give %s", kindOf(n), want)
}

func outOfRange(n *yaml.Node, want string) error {
	return fmt.Errorf("%s is out of range; give %s", clip(n.Value), want)
}
