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

// An entry is one key of a file under its full dotted name, however it was nested.
type entry struct {
	name  string
	line  int
	value *yaml.Node
}

// A documentReader checks a file against the table.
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
	r.eachEntry(root, "", func(e entry) {
		if e.name == problemsKey {
			doc.overrides = r.readOverrides(e)
		} else if a, ok := r.readSetting(e, "", problemsKey); ok {
			doc.settings = append(doc.settings, a)
		}
	})
	return doc
}

// eachEntry visits the keys of a section in order, and refuses doubled ones.
// within goes before their names in messages.
func (r documentReader) eachEntry(root *yaml.Node, within string, visit func(entry)) {
	// A section may be reopened under another spelling, as in "job.time" beside
	// "job", but a key may be set only once.
	set := map[string]int{}
	var walk func(section *yaml.Node, prefix string)
	walk = func(section *yaml.Node, prefix string) {
		siblings := map[string]int{}
		for name, value := range pairs(section) {
			e := entry{prefix + strings.ToLower(name.Value), name.Line, value}
			switch {
			case r.file.preset && r.table.lacksGame(e.name), r.awaits(e.name):
			case r.doubled(e, siblings, within):
			case r.opens(e):
				walk(e.value, e.name+".")
			case !r.doubled(e, set, within):
				visit(e)
			}
		}
	}
	walk(root, "")
}

// opens reports whether an entry is a section to look inside. A misspelt one is
// opened too, as whole keys make better suggestions.
func (r documentReader) opens(e entry) bool {
	if r.table.isSection(e.name) {
		return kindOf(e.value) == sectionNode || kindOf(e.value) == emptyNode
	}
	known := r.table.byName[e.name] != nil || e.name == problemsKey || e.name == matchKey
	return !known && e.value.Kind == yaml.MappingNode && len(e.value.Content) > 0 && len(e.name) < longestName
}

// doubled refuses an entry whose name is in lines, and else adds it.
func (r documentReader) doubled(e entry, lines map[string]int, within string) bool {
	first, found := lines[e.name]
	switch {
	case !found:
		lines[e.name] = e.line
	case first == 0:
		r.refuseEntry(e, within, errors.New("is given twice; keep one"))
	default:
		r.refuseEntry(e, within, fmt.Errorf("is given twice, first on line %d; keep one", first))
	}
	return found
}

// readSetting checks an entry. special is the other name that is valid beside it.
func (r documentReader) readSetting(e entry, within, special string) (assignment, bool) {
	k := r.table.byName[e.name]
	switch {
	case r.full():
	case k != nil:
		return r.assign(k, e.value, r.file.place(e.line), within)
	case len(e.value.Content) == 0 && e.value.Value == "":
		// With nothing in it, a section may have been meant.
		r.refuseEntry(e, within, r.table.unknown(e.name, append([]string{special}, r.table.sections...)...))
	default:
		r.refuseEntry(e, within, r.table.unknown(e.name, special))
	}
	return assignment{}, false
}

func (r documentReader) readOverrides(list entry) []override {
	if kindOf(list.value) != listNode && kindOf(list.value) != emptyNode {
		r.refuseEntry(list, "", wrongType(list.value, `a list whose entries start with "- match: GLOB"`))
	}
	var overrides []override
	for i, item := range items(list.value) {
		whole := entry{fmt.Sprintf("%s[%d]", problemsKey, i+1), item.Line, item}
		if kindOf(item) != sectionNode {
			r.refuseEntry(whole, "", wrongType(item, `"match: GLOB" and the keys to override`))
			continue
		}
		overrides = append(overrides, r.readOverride(whole))
	}
	return overrides
}

func (r documentReader) readOverride(whole entry) override {
	var o override
	within, hasMatch := whole.name+".", false
	r.eachEntry(whole.value, within, func(e entry) {
		switch k := r.table.byName[e.name]; {
		case e.name == matchKey:
			var err error
			if o.match, err = readGlob(e.value); err != nil {
				r.refuseEntry(e, within, err)
			}
			hasMatch = true
		case k != nil && k.scope != perProblem:
			r.refuseEntry(e, within, errors.New("holds for the whole run, not for one problem; move it to the top level"))
		default:
			if a, ok := r.readSetting(e, within, matchKey); ok {
				o.settings = append(o.settings, a)
			}
		}
	})
	if !hasMatch {
		r.refuseEntry(whole, "", errors.New(`has no match; add one, such as match: "contest*"`))
	}
	return o
}

func readGlob(n *yaml.Node) (string, error) {
	glob, err := readText(n)
	if err != nil {
		return "", err
	}
	if glob == "" {
		return "", errors.New(`is empty; give a glob, such as "contest*"`)
	}
	if _, err := path.Match(glob, ""); err != nil {
		return "", fmt.Errorf(`%q is not a valid glob; close each [, or write \[ for the character itself`, clip(glob))
	}
	return norm.NFC.String(glob), nil // As problems' names are.
}

func (r documentReader) refuseEntry(e entry, within string, cause error) {
	r.refuseKey(r.file.place(e.line), within+e.name, cause)
}
