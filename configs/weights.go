package configs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A Group is one kind of a game's weights.
type Group string

// The groups, as keys name them.
const (
	Replicate Group = "replicate"
	Moves     Group = "moves"
	Guide     Group = "guide"
)

// A Weight is the general value of one of a game's weights.
type Weight struct {
	Key string
	// Value is from 0 to Max.
	Value, Max float64
}

// WeightsIn lists a group's weights in the game's own order.
func (c *Config) WeightsIn(game string, group Group) (weights []Weight) {
	base := c.tunings[game]
	values := base.Replicate
	maxValue := float64(maxReplication)
	switch group {
	case Moves:
		values = base.Weights.Moves
		maxValue = maxWeight
	case Guide:
		values = base.Weights.Guide
		maxValue = maxWeight
	}
	prefix := gamesSection + "." + game + "." + string(group) + "."
	for _, a := range c.inForce {
		if strings.HasPrefix(a.key.name, prefix) {
			weights = append(weights, Weight{a.key.name, values[len(weights)], maxValue})
		}
	}
	return weights
}

// WithWeights is WithValues for weights.
func (c *Config) WithWeights(weights []Weight) (*Config, error) {
	values := make([]Setting, len(weights))
	for i, w := range weights {
		values[i] = Setting{Key: w.Key, Value: formatNumber(w.Value)}
	}
	return c.WithValues(values)
}

// WithValues returns the settings with the general values that tune has found. Overrides still beat them.
func (c *Config) WithValues(values []Setting) (*Config, error) {
	next := *c
	next.inForce = slices.Clone(c.inForce)
	for _, given := range values {
		a, err := c.assignmentOf(Amendment{Key: given.Key, Value: given.Value})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", given.Key, err)
		}
		place := c.placeOf(a.key)
		a.from = "tune"
		if before := c.inForce[place].value; before.plain() != "" {
			a.from += ", which began at " + before.yaml
		}
		next.inForce[place] = a
	}
	next.derive((*key).live)
	return &next, nil
}

// SearchFile returns a YAML file of all that was given about the search, and
// nothing of paths, addresses, secrets or budgets. The remarks are its heading.
func (c *Config) SearchFile(remarks ...string) []byte {
	var out bytes.Buffer
	for _, remark := range remarks {
		fmt.Fprintf(&out, "# %s\n", oneLine(remark))
	}
	given := slices.DeleteFunc(slices.Clone(c.inForce), func(a assignment) bool {
		// The strategy is always there, so that the file is never empty.
		return a.key.scope != perProblem || a.from == "" && a.key.name != "strategy"
	})
	nest(given).writeSections(&out)
	if len(c.overrides) > 0 {
		c.writeOverrides(&out)
	}
	return out.Bytes()
}
