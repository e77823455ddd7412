package honeycomb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// A field is a value in a JSON document, with the path by which errors name it.
// The first error of any field is kept, and makes all later reads give zeros.
type field struct {
	path  string
	raw   json.RawMessage
	fault *error
}

func readDocument(data []byte) field {
	text := games.PlainText(data)
	root := field{fault: new(error)}
	err := json.Unmarshal(text, &root.raw)
	if len(bytes.TrimSpace(text)) == 0 {
		*root.fault = errors.New("it is empty")
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		*root.fault = fmt.Errorf("line %d: it is not valid JSON: %w", line, err)
	}
	return root
}

func (f field) refuse(cause string) {
	switch {
	case *f.fault != nil:
	case f.path == "":
		*f.fault = errors.New("it " + cause)
	default:
		*f.fault = errors.New(f.path + ": " + cause)
	}
}

func decode[T any](f field, want string) (value T) {
	switch {
	case *f.fault != nil:
	case f.raw == nil:
		f.refuse("is missing; give " + want)
	case string(f.raw) == "null" || json.Unmarshal(f.raw, &value) != nil:
		f.refuse("is not " + want)
	}
	return value
}

// object returns a function that finds the object's fields by name.
func (f field) object() func(name string) field {
	members := decode[map[string]json.RawMessage](f, "an object")
	return func(name string) field {
		if f.path != "" {
			return field{f.path + "." + name, members[name], f.fault}
		}
		return field{name, members[name], f.fault}
	}
}

func (f field) list(least, most int) []field {
	raws := decode[[]json.RawMessage](f, "a list")
	switch {
	case len(raws) < least:
		f.refuse("is empty")
	case len(raws) > most:
		f.refuse(fmt.Sprintf("has %d items, and the limit is %d", len(raws), most))
		return nil
	}
	items := make([]field, len(raws))
	for i, raw := range raws {
		items[i] = field{fmt.Sprintf("%s[%d]", f.path, i), raw, f.fault}
	}
	return items
}

// whole takes 3.0 too, as some languages write every number so.
func (f field) whole(least, most int64) int64 {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	number := decode[float64](f, want)
	if number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		f.refuse(strconv.FormatFloat(number, 'g', 15, 64) + " is not " + want)
		return least
	}
	return int64(number)
}
