package configs

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// A document is what a config file says.
type document struct {
	settings  []assignment
	overrides []override
}

// A fileKey is one key of a file under its full dotted name, however it was nested.
type fileKey struct {
	name  string
	line  int
	value *yaml.Node
}

// A documentReader checks a file's keys and values.
type documentReader struct {
	*checker
	file file
}

func (c *checker) readDocument(f file) document {
	root, fault := f.parse()
	if fault != nil {
		c.refuse(f.place(fault.Line), fmt.Errorf("syntax error: %s; %s", oneLine(clip(fault.Cause)), fault.Cure))
		return document{}
	}
	if kindOf(root) != sectionNode && kindOf(root) != emptyNode {
		c.refuse(f.place(root.Line), fmt.Errorf("the file holds %s, not settings; write KEY: VALUE, with a space after the colon", kindOf(root)))
		return document{}
	}
	r := documentReader{c, f}
	var doc document
	r.eachKey(root, "", func(given fileKey) {
		if given.name == problemsKey {
			doc.overrides = r.readOverrides(given)
		} else if a, ok := r.readSetting(given, "", problemsKey); ok {
			doc.settings = append(doc.settings, a)
		}
	})
	return doc
}

// eachKey visits the keys of a section in order, and refuses doubled ones. within goes before
// their names in messages.
func (r documentReader) eachKey(root *yaml.Node, within string, visit func(fileKey)) {
	// A section may be reopened under another spelling, as in "job.time" beside
	// "job", but a key may be set only once.
	set := map[string]int{}
	var walk func(section *yaml.Node, prefix string)
	walk = func(section *yaml.Node, prefix string) {
		siblings := map[string]int{}
		for name, value := range pairs(section) {
			given := fileKey{prefix + strings.ToLower(name.Value), name.Line, value}
			switch {
			case r.file.preset && r.keyIndex.lacksGame(given.name), r.awaits(given.name):
			case r.doubled(given, siblings, within):
			case r.opens(given):
				walk(given.value, given.name+".")
			case !r.doubled(given, set, within):
				visit(given)
			}
		}
	}
	walk(root, "")
}

// opens reports whether a key is a section to look inside. A misspelt one is opened too, as
// whole keys make better suggestions.
func (r documentReader) opens(given fileKey) bool {
	if r.keyIndex.isSection(given.name) {
		return kindOf(given.value) == sectionNode || kindOf(given.value) == emptyNode
	}
	known := r.keyIndex.byName[given.name] != nil || given.name == problemsKey || given.name == matchKey
	return !known && given.value.Kind == yaml.MappingNode && len(given.value.Content) > 0 && len(given.name) < maxNameLength
}

// doubled refuses a key whose name is already in lines. Otherwise it adds the name.
func (r documentReader) doubled(given fileKey, lines map[string]int, within string) bool {
	first, found := lines[given.name]
	switch {
	case !found:
		lines[given.name] = given.line
	case first == 0:
		r.refuseFileKey(given, within, errors.New("is given twice; keep one"))
	default:
		r.refuseFileKey(given, within, fmt.Errorf("is given twice, first on line %d; keep one", first))
	}
	return found
}

// readSetting checks one key. special is a name that is valid in this section but is no setting.
func (r documentReader) readSetting(given fileKey, within, special string) (assignment, bool) {
	k := r.keyIndex.byName[given.name]
	switch {
	case r.full():
	case k != nil:
		return r.assign(k, given.value, r.file.place(given.line), within)
	case len(given.value.Content) == 0 && given.value.Value == "":
		// With nothing in it, a section may have been meant.
		r.refuseFileKey(given, within, r.keyIndex.unknown(given.name, append([]string{special}, r.keyIndex.sections...)...))
	default:
		r.refuseFileKey(given, within, r.keyIndex.unknown(given.name, special))
	}
	return assignment{}, false
}

func (r documentReader) readOverrides(list fileKey) []override {
	if kindOf(list.value) != listNode && kindOf(list.value) != emptyNode {
		r.refuseFileKey(list, "", wrongType(list.value, `a list whose entries start with "- match: GLOB"`))
	}
	var overrides []override
	for i, item := range items(list.value) {
		whole := fileKey{fmt.Sprintf("%s[%d]", problemsKey, i+1), item.Line, item}
		if kindOf(item) != sectionNode {
			r.refuseFileKey(whole, "", wrongType(item, `"match: GLOB" and the keys to override`))
			continue
		}
		overrides = append(overrides, r.readOverride(whole))
	}
	return overrides
}

func (r documentReader) readOverride(whole fileKey) override {
	var o override
	within := whole.name + "."
	hasMatch := false
	r.eachKey(whole.value, within, func(given fileKey) {
		switch k := r.keyIndex.byName[given.name]; {
		case given.name == matchKey:
			var err error
			if o.match, err = readGlob(given.value); err != nil {
				r.refuseFileKey(given, within, err)
			}
			hasMatch = true
		case k != nil && k.scope != perProblem:
			r.refuseFileKey(given, within, errors.New("applies to the whole run, not to one problem; move it to the top level"))
		default:
			if a, ok := r.readSetting(given, within, matchKey); ok {
				o.settings = append(o.settings, a)
			}
		}
	})
	if !hasMatch {
		r.refuseFileKey(whole, "", errors.New(`has no match; add one, such as match: "contest*"`))
	}
	return o
}

func readGlob(n *yaml.Node) (string, error) {
	glob, err := readText(n)
	if err != nil {
		return "", err
	}
	if glob == "" {
		return "", errors.New(`is empty; give a pattern for names, such as "contest*"`)
	}
	if _, err := path.Match(glob, ""); err != nil {
		return "", fmt.Errorf(`%q is not a valid glob; close each [, or write \[ for the character itself`, clip(glob))
	}
	return norm.NFC.String(glob), nil // As problems' names are.
}

func (r documentReader) refuseFileKey(given fileKey, within string, cause error) {
	r.refuseKey(r.file.place(given.line), within+given.name, cause)
}
