package configs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// An Amendment is a value that was given to a running farm. A general one takes
// the place of the value from the file, a variable or a flag. One with a Match
// is an override that comes after the file's.
type Amendment struct {
	// Match is a glob on problems' names, or empty for the general value.
	Match string `json:"match,omitempty"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// By and At tell who gave it, and when.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
	// Replaces is the general value whose place it took.
	Replaces string `json:"replaces,omitempty"`
}

// Origin is how listings tell where the value came from.
func (a Amendment) Origin() string {
	origin := "config set"
	if a.By != "" {
		origin += " by " + a.By
	}
	return origin + " at " + a.At.UTC().Format(time.RFC3339)
}

// Check returns an amendment with its key and value in their one spelling, and
// with Replaces filled in. The config must not be an amended one.
func (c *Config) Check(amendment Amendment) (Amendment, error) {
	amendment.Key = strings.ToLower(strings.TrimSpace(amendment.Key))
	a, err := c.assignmentOf(amendment)
	if err != nil {
		return Amendment{}, fmt.Errorf("%s: %w", oneLine(clip(amendment.Key)), err)
	}
	amendment.Value = a.value.plain()
	amendment.Replaces = ""
	if amendment.Match == "" {
		amendment.Replaces = c.inForce[c.placeOf(a.key)].value.plain()
	}
	return amendment, nil
}

func (c *Config) assignmentOf(amendment Amendment) (assignment, error) {
	k := c.keyIndex.byName[amendment.Key]
	switch {
	case k == nil:
		return assignment{}, c.keyIndex.unknown(amendment.Key)
	case k.scope == local:
		return assignment{}, ErrLocal
	case !k.live():
		return assignment{}, errors.New("is read only at the start; give it to the coordinator, and restart the coordinator")
	case k.name == knownKey:
		return assignment{}, errors.New("names a file on the coordinator's machine; set it in the config file there")
	case k.name == knownColumnKey:
		return assignment{}, errors.New("belongs with the key known; set it in the config file on the coordinator's machine")
	case amendment.Match != "" && k.scope != perProblem:
		return assignment{}, errors.New("applies to the whole farm, not to one problem; leave out --match")
	case amendment.Match != "":
		if _, err := readGlob(untyped(amendment.Match)); err != nil {
			return assignment{}, err
		}
	}
	v, err := k.parse(untyped(amendment.Value))
	return assignment{k, v, amendment.Origin()}, err
}

func (c *Config) placeOf(k *key) int {
	return slices.IndexFunc(c.inForce, func(a assignment) bool { return a.key == k })
}

// Amend returns the settings with some checked amendments, and those of them that still hold.
// An amendment lapses when the value that it replaced has changed, so that the latest change
// always wins, or when its key is gone.
func (c *Config) Amend(amendments []Amendment) (amended *Config, holding []Amendment) {
	next := *c
	next.inForce = slices.Clone(c.inForce)
	next.overrides = slices.Clone(c.overrides)
	for _, amendment := range amendments {
		a, err := c.assignmentOf(amendment)
		switch {
		case err != nil:
			continue
		case amendment.Match != "":
			next.overrides = append(next.overrides, override{match: amendment.Match, settings: []assignment{a}})
		case amendment.Replaces == c.inForce[c.placeOf(a.key)].value.plain():
			next.inForce[c.placeOf(a.key)] = a
		default:
			continue
		}
		holding = append(holding, amendment)
	}
	next.derive((*key).live)
	return &next, holding
}

// OverridesOf lists the globs of the overrides that set a key.
func (c *Config) OverridesOf(key string) (globs []string) {
	k := c.keyIndex.byName[strings.ToLower(strings.TrimSpace(key))]
	for _, o := range c.overrides {
		if slices.ContainsFunc(o.settings, func(a assignment) bool { return a.key == k }) {
			globs = append(globs, o.match)
		}
	}
	return globs
}
