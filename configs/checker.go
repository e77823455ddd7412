package configs

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An assignment is a key's value and where it came from.
type assignment struct {
	key   *key
	value value
	// from is a file and line, a variable or a flag. It is empty for a default.
	from string
}

// maxFaults is reached only by a file that is no config at all.
const maxFaults = 100

// A checker turns what users gave into assignments, and gathers the faults so
// that all can be reported at once.
type checker struct {
	keyIndex *keyIndex
	faults   []error
	// awaited are the games that have keys given, but are not in the schema.
	awaited []string
}

// assign checks a value for a key. within goes before the key's name in messages.
func (c *checker) assign(k *key, given *yaml.Node, from, within string) (assignment, bool) {
	v, err := k.parse(given)
	if err != nil {
		c.refuseKey(from, within+k.name, err)
		return assignment{}, false
	}
	return assignment{k, v, from}, true
}

func (c *checker) refuseKey(place, name string, cause error) {
	if place == "--"+strings.ReplaceAll(name, "_", "-") {
		c.refuse(place, cause) // The flag has said the key's name.
		return
	}
	if name == "" {
		name = `""`
	}
	c.refuse(place, fmt.Errorf("%s: %w", oneLine(clip(name)), cause))
}

func (c *checker) refuse(place string, cause error) {
	if c.full() {
		return
	}
	c.faults = append(c.faults, fmt.Errorf("%s: %w", place, cause))
	if c.full() {
		c.faults = append(c.faults, errors.New("too many errors; the others are not shown"))
	}
}

func (c *checker) full() bool {
	return len(c.faults) >= maxFaults
}
