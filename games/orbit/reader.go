package orbit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// decodeLine reads a JSON object. Its errors do not mention Go's types.
func decodeLine[T any](line []byte) (value T, err error) {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		return value, errors.New("it is not a JSON object")
	}
	err = json.Unmarshal(line, &value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return value, fmt.Errorf("%s: want %s, not %.40s", wrong.Field, describeType(wrong.Type), wrong.Value)
	}
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return value, jsonfield.CheckLine(line)
	}
	return value, err
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int32, reflect.Int64:
		return fmt.Sprintf("a whole number of %d bits", t.Bits())
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	default:
		return "an object"
	}
}

// A reader converts decoded fields to values, and keeps the first error.
type reader struct{ err error }

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) number(name string, n *int32) int {
	if n == nil {
		r.fail("%s is missing", name)
		return 0
	}
	return int(*n)
}

// count reads a number that cannot be negative.
func (r *reader) count(name string, n *int32) int {
	value := r.number(name, n)
	if value < 0 {
		r.fail("%s is negative", name)
	}
	return value
}

func (r *reader) vec(name string, list []*int32) vec {
	if len(list) != 2 || slices.Contains(list, nil) {
		r.fail("%s must be a list of 2 numbers", name)
		return vec{}
	}
	return vec{int(*list[0]), int(*list[1])}
}

func (r *reader) stats(name string, list []*int32) stats {
	if len(list) != 4 || slices.Contains(list, nil) {
		r.fail("%s must be a list of 4 numbers", name)
		return stats{}
	}
	return stats{int(*list[0]), int(*list[1]), int(*list[2]), int(*list[3])}
}

func (r *reader) role(name, value string) role {
	found := slices.Index(roleNames[:], value)
	if found < 0 {
		r.fail("%s must be attacker or defender, not %.40q", name, value)
		return attacker
	}
	return role(found)
}

// command reads a command's kind and arguments, but not its ship.
func (r *reader) command(c commandJSON) command {
	switch c.Op {
	case "thrust":
		return command{op: opThrust, vec: r.vec("vec", c.Vec)}
	case "split":
		return command{op: opSplit, child: r.stats("stats", c.Stats)}
	case "detonate":
		return command{op: opDetonate}
	case "shoot":
		return command{op: opShoot, vec: r.vec("target", c.Target), power: r.number("power", c.Power)}
	}
	r.fail("op must be thrust, split, detonate or shoot, not %.40q", c.Op)
	return command{}
}
