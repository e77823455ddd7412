package plugin

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/yamltext"
)

// A document collects the key lines and the first fault while a manifest's yaml.Node is read. Reading goes on
// after a fault, with zero values, so that callers check for a fault only once.
type document struct {
	faults
	// lines has the line of each key that was given.
	lines map[string]int
}

// A value is a yaml.Node with the full name of its key, such as solvers[1].time.
type value struct {
	*document
	key  string
	node *yaml.Node
}

// parseDocument returns the top of a manifest.
func parseDocument(data []byte) (value, error) {
	top, fault := yamltext.Parse(games.PlainText(data))
	switch {
	case fault != nil:
		return value{}, fmt.Errorf("line %d: %s; %s", fault.Line, fault.Cause, fault.Cure)
	case top == nil:
		return value{}, errors.New("it is empty; `evofarm new` writes an example")
	case top.Kind != yaml.MappingNode:
		return value{}, fmt.Errorf("line %d: it has no keys; write KEY: VALUE", top.Line)
	}
	return value{document: &document{lines: map[string]int{}}, node: top}, nil
}

// locate adds to an error the line of its key, or of the nearest section around that.
func (d *document) locate(err error) error {
	if fault, ok := errors.AsType[*keyError](err); ok {
		for key := fault.key; key != ""; key = key[:max(0, strings.LastIndexAny(key, ".["))] {
			if line, given := d.lines[key]; given {
				return fmt.Errorf("line %d: %w", line, err)
			}
		}
	}
	return err
}

func (d *document) has(key string) bool { return d.lines[key] > 0 }

func (v value) expect(holds bool, format string, args ...any) {
	v.require(holds, v.key, format, args...)
}

func (v value) child(key string, line int, node *yaml.Node) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v.lines[key] = line
	return value{v.document, key, node}
}

// readers say what to do with each key of a section.
type readers map[string]func(value)

func (v value) isSection() bool { return v.node.Kind == yaml.MappingNode }
func (v value) isList() bool    { return v.node.Kind == yaml.SequenceNode }
func (v value) isEmpty() bool   { return v.node.ShortTag() == "!!null" }

func (v value) section(known readers) {
	v.expect(v.isSection(), "it needs keys of its own: %s", listed(slices.Sorted(maps.Keys(known))))
	for pair := range slices.Chunk(v.node.Content, 2) {
		if v.first != nil {
			return
		}
		name := pair[0].Value
		read, isKnown := known[name]
		if !isKnown {
			name = fmt.Sprintf("%.60q", name)
		}
		key := strings.TrimPrefix(v.key+"."+name, ".")
		earlier := v.lines[key]
		child := v.child(key, pair[0].Line, pair[1])
		child.expect(earlier == 0, "it is on line %d too; keep one", earlier)
		if isKnown {
			read(child)
		} else {
			child.expect(false, "unknown key; %s", suggest(pair[0].Value, slices.Sorted(maps.Keys(known))))
		}
	}
}

func suggest(name string, known []string) string {
	distance := func(candidate string) int { return levenshtein.ComputeDistance(strings.ToLower(name), candidate) }
	if nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }); distance(nearest) <= 2 {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + listed(known)
}

// items treats a single value as a list of one.
func (v value) items() []value {
	if v.isEmpty() {
		return nil
	}
	nodes := v.node.Content
	if !v.isList() {
		nodes = []*yaml.Node{v.node}
	}
	items := make([]value, len(nodes))
	for i, node := range nodes {
		items[i] = v.child(fmt.Sprintf("%s[%d]", v.key, i), node.Line, node)
	}
	return items
}

func (v value) text() string {
	// Among a list's items, YAML reads a bare {problem} as a section with one empty key.
	if content := v.node.Content; v.isSection() && v.node.Style == yaml.FlowStyle && len(content) == 2 && content[1].Kind == yaml.ScalarNode && content[1].Value == "" {
		return "{" + content[0].Value + "}"
	}
	v.expect(v.node.Kind == yaml.ScalarNode, "it is a list or a section; give one value")
	v.expect(!v.isEmpty(), "it is empty; give a value, or remove it")
	return v.node.Value
}

func (v value) texts() []string {
	var texts []string
	for _, item := range v.items() {
		texts = append(texts, item.text())
	}
	return texts
}

func (v value) integer() int {
	number, err := strconv.Atoi(v.text())
	v.expect(err == nil, "%.60q is not a whole number; write digits only", v.node.Value)
	return number
}

func (v value) truth() bool {
	return oneOf(v, map[string]bool{"true": true, "yes": true, "false": false, "no": false}, "true or false")
}

func (v value) duration() time.Duration {
	length, err := time.ParseDuration(strings.ReplaceAll(v.text(), " ", ""))
	v.expect(err == nil, "%.60q is not a duration; write it like 500ms, 30s or 1h30m", v.node.Value)
	return length
}

func (v value) megabytes() int {
	text := strings.ToUpper(v.text())
	digits := strings.TrimRight(text, "MGIB ")
	unit := map[string]float64{"M": 1, "MB": 1, "MIB": 1, "G": 1 << 10, "GB": 1 << 10, "GIB": 1 << 10}[strings.TrimSpace(text[len(digits):])]
	number, err := strconv.ParseFloat(digits, 64)
	v.expect(err == nil && unit > 0 && number >= 0, "%.60q is not an amount of memory; write it like 512MB or 2GB", v.node.Value)
	return int(min(number*unit, maxMegabytes+1))
}

// oneOf returns the meaning of a word. The cure lists the usual words.
func oneOf[T any](v value, meanings map[string]T, cure string) T {
	meaning, known := meanings[strings.ToLower(v.text())]
	v.expect(known, "%.60q is unknown; give %s", v.node.Value, cure)
	return meaning
}
