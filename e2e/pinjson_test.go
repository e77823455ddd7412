//go:build unix

package e2e

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// ownEncodings are the types that JSON does not write by their shape.
var ownEncodings = map[string]string{
	"encoding/json.Number": "number", "encoding/json.RawMessage": "JSON", "time.Time": "time", "[]byte": "base64", "[]uint8": "base64",
}

// addJSON adds a fact for each place in the JSON of a type, and for each named
// value that a string can have. outer has the types that lead here.
func (f facts) addJSON(path string, t types.Type, remark string, outer ...types.Type) {
	if pointer, ok := t.(*types.Pointer); ok {
		f.addJSON(path, pointer.Elem(), cmp.Or(remark, " or null"), outer...)
		return
	}
	t = types.Unalias(t)
	kind := ownEncodings[t.String()]
	if slices.Contains(outer, t) {
		kind = "nested"
	}
	if kind != "" {
		f.add("%s %s%s", path, kind, remark)
		return
	}
	outer = append(outer, t)
	switch shape := t.Underlying().(type) {
	case *types.Struct:
		kind = "object"
		f.addFields(path, shape, outer)
	case *types.Map:
		kind = "object"
		f.addJSON(path+".*", shape.Elem(), "", outer...)
	case interface{ Elem() types.Type }:
		kind = "array"
		f.addJSON(path+"[]", shape.Elem(), "", outer...)
	case *types.Basic:
		kind = map[types.BasicInfo]string{types.IsBoolean: "boolean", types.IsInteger: "integer", types.IsFloat: "number", types.IsString: "string"}[shape.Info()&^types.IsUnsigned]
		if named, ok := t.(*types.Named); ok && kind == "string" {
			for _, value := range constantsOf(named) {
				f.add("%s may be %s", path, value)
			}
		}
	}
	f.add("%s %s%s", path, cmp.Or(kind, "JSON"), remark)
}

func (f facts) addFields(path string, shape *types.Struct, outer []types.Type) {
	for i := range shape.NumFields() {
		field := shape.Field(i)
		t := shape.Field(i).Type()
		name, options, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get("json"), ",")
		if pointer, ok := t.(*types.Pointer); ok && field.Embedded() {
			t = pointer.Elem()
		}
		if inner, ok := t.Underlying().(*types.Struct); ok && field.Embedded() && name == "" {
			f.addFields(path, inner, outer)
			continue
		}
		if !field.Exported() || name == "-" {
			continue
		}
		if strings.Contains(options, "string") {
			t = types.Typ[types.String]
		}
		remark := ""
		if strings.Contains(options, "omit") {
			remark = " or absent"
		}
		f.addJSON(path+"."+cmp.Or(name, field.Name()), t, remark, outer...)
	}
}
