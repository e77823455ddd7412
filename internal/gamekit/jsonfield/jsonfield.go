// Package jsonfield reads JSON that people wrote, with errors that name the field.
package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	root := Field{raw: bytes.TrimSpace(text), fault: new(error)}
	if len(root.raw) == 0 {
		*root.fault = errors.New("it is empty")
	} else if broken := CheckSyntax(text); broken != nil {
		*root.fault = fmt.Errorf("line %d: %w", broken.Line, broken)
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
		if f.IsText() {
			want += fmt.Sprintf(", but the text %.40s", f.raw)
		}
		f.Refuse("is not " + want)
	}
	return value
}

// Raw returns the field's JSON, for a reader that must be faster than this one.
func (f Field) Raw() []byte { return f.raw }

// Object returns a function that finds the object's fields by name.
func (f Field) Object() func(name string) Field {
	return f.finder(decode[map[string]json.RawMessage](f, "an object"))
}

// ObjectOf is like Object, but refuses any field that is given twice or is not among the names.
func (f Field) ObjectOf(names ...string) func(name string) Field {
	members := decode[map[string]json.RawMessage](f, "an object")
	find := f.finder(members)
	if f.Err() != nil {
		return find
	}
	given := namesIn(f.raw)
	for i, name := range given {
		if !slices.Contains(names, name) {
			find(name).Refuse("is unknown; " + choices(names))
			break
		}
		if slices.Contains(given[:i], name) {
			find(name).Refuse("is given twice; keep one")
			break
		}
	}
	return find
}

// namesIn lists the names of a valid object, with the repeats that a map would hide.
func namesIn(object []byte) (names []string) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		names = append(names, name)
		err = decoder.Decode(new(json.RawMessage))
	}
	return names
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
	if least == most {
		want = strconv.FormatInt(least, 10)
	}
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
