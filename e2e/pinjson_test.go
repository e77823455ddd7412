//go:build unix

package e2e

import (
	"encoding/json"
	"go/types"
	"os"
	"reflect"
	"regexp"
	"strings"
)

func jsonKind(value json.RawMessage) string {
	if kind, ok := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}[value[0]]; ok {
		return kind
	}
	return "number"
}

var (
	// keyedByName matches the objects whose keys are data, and not fields.
	keyedByName = regexp.MustCompile(`\.(totals|copies|parents_met|strategies|games|origins|hidden)$`)
	// pinnedElsewhere matches the objects whose fields are those of another output.
	pinnedElsewhere = regexp.MustCompile(`\.(settings|json|comparison|frame)$|\.others\[\]$`)
)

// addJSON adds a fact for each place in some JSON that is not null.
func (f facts) addJSON(path string, value json.RawMessage) {
	if jsonKind(value) == "null" {
		return
	}
	f.add("%s %s", path, jsonKind(value))
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &items) == nil {
		for _, item := range items {
			f.addJSON(path+"[]", item)
		}
	} else if json.Unmarshal(value, &fields) == nil && !pinnedElsewhere.MatchString(path) {
		for name, field := range fields {
			if keyedByName.MatchString(path) {
				name = "*"
			}
			f.addJSON(path+"."+name, field)
		}
	}
}

var scalarKinds = map[string]string{
	"encoding/json.Number": "number", "time.Time": "string", "[]byte": "string", "[]uint8": "string", "string": "string", "bool": "boolean",
}

// A typeReader adds the facts of Go types.
type typeReader struct {
	facts
	sandbox *sandbox
	// scopes has the packages that were read, by path.
	scopes map[string]*types.Scope
}

func (f typeReader) scope(path string) *types.Scope {
	if f.scopes[path] == nil {
		f.scopes[path] = f.sandbox.compiled(path).Scope()
	}
	return f.scopes[path]
}

// addType adds what addJSON would find in every state, and the named values of each string.
func (f typeReader) addType(path string, t types.Type) {
	t = types.Unalias(t)
	if kind := scalarKinds[t.String()]; kind != "" {
		f.add("%s %s", path, kind)
		return
	}
	if t.String() == "encoding/json.RawMessage" {
		return
	}
	switch shape := t.Underlying().(type) {
	case *types.Pointer:
		f.addType(path, shape.Elem())
	case *types.Struct:
		f.add("%s object", path)
		for i := 0; i < shape.NumFields() && !pinnedElsewhere.MatchString(path); i++ {
			name, options, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get("json"), ",")
			switch {
			case shape.Field(i).Embedded() && name == "":
				f.addType(path, shape.Field(i).Type())
			case strings.Contains(options, "string"):
				f.add("%s.%s string", path, name)
			case name != "" && name != "-":
				f.addType(path+"."+name, shape.Field(i).Type())
			}
		}
	case *types.Map:
		f.add("%s object", path)
		f.addType(path+".*", shape.Elem())
	case interface{ Elem() types.Type }:
		f.add("%s array", path)
		f.addType(path+"[]", shape.Elem())
	case *types.Basic:
		if shape.Info()&types.IsNumeric != 0 {
			f.add("%s number", path)
		} else if named, ok := t.(*types.Named); ok {
			f.addType(path, shape)
			scope := f.scope(named.Obj().Pkg().Path())
			for _, name := range scope.Names() {
				if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type().String() == named.String() {
					f.add("%s may be %s", path, c.Val().ExactString())
				}
			}
		}
	}
}

// addTypes takes the names of a package's exported types by their places in the JSON.
func (s *sandbox) addTypes(f facts, folder string, names map[string]string) {
	reader := typeReader{f, s, map[string]*types.Scope{}}
	scope := reader.scope(modulePath + folder)
	for path, name := range names {
		if scope.Lookup(name) == nil {
			s.t.Fatalf("%s has no type %s, which is wanted for %s", folder, name, path)
		}
		reader.addType(path, scope.Lookup(name).Type())
	}
}

// addRare is for the fields that appear only in rare states, and have no type in internal/api.
// Each is added if the built program has a struct tag of that name.
func (s *sandbox) addRare(f facts, lines ...string) {
	built, err := os.ReadFile(program)
	check(s.t, err)
	tags := string(built)
	for _, line := range lines {
		name := regexp.MustCompile(`\.(\w+)(\[\])* \w+$`).FindStringSubmatch(line)[1]
		if strings.Contains(tags, `json:"`+name+`,`) || strings.Contains(tags, `json:"`+name+`"`) {
			f[line] = true
		}
	}
}
