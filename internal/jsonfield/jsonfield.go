// Package jsonfield reads JSON that people wrote, with errors that name the field.
package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A Field is a value in a JSON document, with the path by which errors name it.
// The first error of any field is kept, and makes all later reads give zeros.
type Field struct {
	path  string
	raw   json.RawMessage
	fault *error
}

// Read returns the whole document.
func Read(data []byte) Field {
	text := games.PlainText(data)
	root := Field{fault: new(error)}
	err := json.Unmarshal(text, &root.raw)
	if len(bytes.TrimSpace(text)) == 0 {
		*root.fault = errors.New("it is empty")
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		*root.fault = fmt.Errorf("line %d: it is not valid JSON: %w", line, err)
	}
	return root
}

// Err is the document's first error.
func (f Field) Err() error { return *f.fault }

// Refuse makes the field the document's error, unless there is one already.
func (f Field) Refuse(cause string) {
	switch {
	case *f.fault != nil:
	case f.path == "":
		*f.fault = errors.New("it " + cause)
	default:
		*f.fault = errors.New(f.path + ": " + cause)
	}
}

// Present reports whether the document has the field.
func (f Field) Present() bool { return f.raw != nil }

// IsList reports whether the field is a list.
func (f Field) IsList() bool { return bytes.HasPrefix(f.raw, []byte("[")) }

// IsText reports whether the field is a string.
func (f Field) IsText() bool { return bytes.HasPrefix(f.raw, []byte(`"`)) }

func decode[T any](f Field, want string) (value T) {
	switch {
	case *f.fault != nil:
	case f.raw == nil:
		f.Refuse("is missing; give " + want)
	case string(f.raw) == "null" || json.Unmarshal(f.raw, &value) != nil:
		f.Refuse("is not " + want)
	}
	return value
}

// Object returns a function that finds the object's fields by name.
func (f Field) Object() func(name string) Field {
	return f.finder(decode[map[string]json.RawMessage](f, "an object"))
}

// ObjectOf is like Object, but refuses any field that is not among the names.
func (f Field) ObjectOf(names ...string) func(name string) Field {
	members := decode[map[string]json.RawMessage](f, "an object")
	find := f.finder(members)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(names, name) {
			find(name).Refuse("is unknown; " + choices(names))
		}
	}
	return find
}

func choices(names []string) string {
	if len(names) == 0 {
		return "there is nothing to choose from"
	}
	return "choose from " + strings.Join(names, ", ")
}

func (f Field) finder(members map[string]json.RawMessage) func(name string) Field {
	return func(name string) Field {
		if f.path != "" {
			return Field{f.path + "." + name, members[name], f.fault}
		}
		return Field{name, members[name], f.fault}
	}
}

// List returns from least to most items.
func (f Field) List(least, most int) []Field {
	raws := decode[[]json.RawMessage](f, "a list")
	switch {
	case len(raws) < least:
		f.Refuse("is empty")
	case len(raws) > most:
		f.Refuse(fmt.Sprintf("has %d items, and the limit is %d", len(raws), most))
		return nil
	}
	items := make([]Field, len(raws))
	for i, raw := range raws {
		items[i] = Field{fmt.Sprintf("%s[%d]", f.path, i), raw, f.fault}
	}
	return items
}

// Text returns a string.
func (f Field) Text() string { return decode[string](f, "a text") }

// OneOf returns the place of the field's text among some names, or 0 after an error.
func (f Field) OneOf(names ...string) int {
	text := decode[string](f, "one of "+strings.Join(names, ", "))
	place := slices.Index(names, text)
	if place < 0 {
		f.Refuse(fmt.Sprintf("%q is unknown; %s", text, choices(names)))
	}
	return max(0, place)
}

// Whole takes 3.0 too, as some languages write every number so.
func (f Field) Whole(least, most int64) int64 {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	return int64(f.number(float64(least), float64(most), true, want))
}

// Number returns a number from least to most.
func (f Field) Number(least, most float64) float64 {
	return f.number(least, most, false, fmt.Sprintf("a number from %g to %g", least, most))
}

func (f Field) number(least, most float64, whole bool, want string) float64 {
	number := decode[float64](f, want)
	if whole && number != math.Trunc(number) || number < least || number > most {
		f.Refuse(strconv.FormatFloat(number, 'g', 15, 64) + " is not " + want)
		return least
	}
	return number
}
