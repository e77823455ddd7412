package known

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/internal/text/textcheck"
	"github.com/evofarm/evofarm/internal/text/yamltext"
)

// isJSON includes a broken file that is named as JSON, so that it gets the right error.
func isJSON(fileName string, text []byte) bool {
	opens := bytes.IndexAny(bytes.TrimSpace(text), "{[") == 0
	return opens && (json.Valid(text) || strings.EqualFold(path.Ext(fileName), ".json"))
}

// readJSON makes a row of each member of an object or a list. A member is a
// score, an object whose keys are the columns' titles, or a list of cells.
func readJSON(text []byte) (table, error) {
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return table{}, faultf(textcheck.LineAt(text, int(broken.Offset)-1), "it is not valid JSON: %v", broken)
	}
	// Unlike encoding/json, the YAML parser keeps lines, order and repeated keys.
	top, fault := yamltext.Parse(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")))
	if fault != nil {
		return table{}, faultf(fault.Line, "%s", fault.Cause)
	}
	var t table
	all := members(withoutWrapper(top))
	if plain, nested := slices.IndexFunc(all, member.isScore), slices.IndexFunc(all, member.isNested); plain >= 0 && nested >= 0 {
		return table{}, faultf(all[nested].value.Line, "%.80q has a list or an object, but %.80q has a plain score; write all problems in one way",
			all[nested].key.Value, all[plain].key.Value)
	}
	for _, m := range all {
		r := row{line: m.value.Line}
		if m.key != nil {
			t.setCell(&r, "name", m.key)
		}
		if m.value.Kind == yaml.ScalarNode {
			if m.key == nil {
				return table{}, faultf(r.line, `%.80q is not a name with a score; write the file as {"NAME": SCORE, ...}`, m.value.Value)
			}
			t.setCell(&r, "score", m.value)
		}
		for i, field := range members(m.value) {
			switch {
			case field.key == nil:
				t.setCell(&r, "item "+strconv.Itoa(i+1), field.value)
			case m.key == nil || field.key.Value != "name":
				t.setCell(&r, field.key.Value, field.value)
			}
		}
		t.rows = append(t.rows, r)
	}
	return t, nil
}

// A member is one of an object's or, with no key, of a list's.
type member struct{ key, value *yaml.Node }

func members(n *yaml.Node) (all []member) {
	if n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			all = append(all, member{pair[0], pair[1]})
		}
		return all
	}
	for _, item := range n.Content {
		all = append(all, member{value: item})
	}
	return all
}

func (m member) isNested() bool { return m.value.Kind != yaml.ScalarNode }

// isScore reports whether the member is a name with a number.
func (m member) isScore() bool { return m.key != nil && isNumber(cellText(m.value)) }

// withoutWrapper returns the scores of an object such as {"updated": "today", "records": [...]}.
func withoutWrapper(top *yaml.Node) *yaml.Node {
	nested := slices.DeleteFunc(members(top), func(m member) bool { return !m.isNested() })
	if top.Kind != yaml.MappingNode || len(nested) != 1 {
		return top
	}
	// In {"pit": 146, "shaft": {"ours": 12}}, no key may be dropped.
	if nested[0].key.Value != "scores" && slices.ContainsFunc(members(top), member.isScore) {
		return top
	}
	// In {"pit": {"score": 146}}, the inner object is a row.
	isColumn := func(m member) bool {
		return m.key != nil && m.value.Kind == yaml.ScalarNode && scoreTitle().MatchString(plainTitle(m.key.Value))
	}
	if slices.ContainsFunc(members(nested[0].value), isColumn) {
		return top
	}
	return nested[0].value
}

// setCell adds the column if the table lacks it.
func (t *table) setCell(r *row, title string, value *yaml.Node) {
	column := slices.Index(t.header.cells, title)
	if column < 0 {
		column = len(t.header.cells)
		t.header.cells = append(t.header.cells, title)
	}
	// A row of one cell would be taken for a line with no separator.
	for len(r.cells) <= max(column, 1) {
		r.cells = append(r.cells, "")
	}
	r.cells[column] = cellText(value)
}

// cellText writes a number with no exponent. A fraction gets at least four
// decimals, so that 1.234 is not taken for a group of thousands.
func cellText(value *yaml.Node) string {
	if value.Kind != yaml.ScalarNode {
		return "(a list or an object)"
	}
	if value.ShortTag() == "!!float" {
		if number, ok := new(big.Rat).SetString(value.Value); ok {
			decimals, _ := number.FloatPrec()
			return number.FloatString(max(decimals, 4))
		}
	}
	return norm.NFC.String(strings.TrimFunc(value.Value, isBlank))
}
