package configs

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A GivenValue is one that is not a default. Match is the glob of its override, if it is in one.
type GivenValue struct {
	Match string `cbor:"Match,omitempty"`
	Key   string `cbor:"Key"`
	Value string `cbor:"Value"`
}

// Given lists the values of the keys that act on a running farm. None of those keys holds a secret.
func (c *Config) Given() (given []GivenValue) {
	for _, o := range append([]override{{settings: c.inForce}}, c.overrides...) {
		for _, a := range o.settings {
			if a.key.live() && a.from != "" {
				given = append(given, GivenValue{o.match, a.key.name, a.value.plain()})
			}
		}
	}
	return given
}

// A Difference is one value that has changed. Long values are cut short.
type Difference struct {
	Match string `cbor:"Match,omitempty"`
	Key   string `cbor:"Key"`
	From  string `cbor:"From"`
	To    string `cbor:"To"`
}

func (d Difference) String() string {
	text := fmt.Sprintf("%s %s → %s", d.Key, cmp.Or(d.From, `""`), cmp.Or(d.To, `""`))
	if d.Match != "" {
		text += " for " + clip(d.Match)
	}
	return oneLine(text)
}

// Concerns reports whether the change acts on a problem or, if the name is empty, may act on any of a game.
func (d Difference) Concerns(game, problemName string) bool {
	if owner := gameOf(d.Key); owner != "" && owner != game {
		return false
	}
	matched, _ := path.Match(d.Match, problemName) // Load has refused bad globs.
	return matched || d.Match == "" || problemName == ""
}

// DifferencesFrom compares the settings with the Given of earlier ones. An override that
// only one of them has is compared with the value that the other gives those problems.
func (c *Config) DifferencesFrom(earlier []GivenValue) (differences []Difference) {
	given := c.Given()
	before, after := indexGiven(earlier), indexGiven(given)
	seen := map[valueTarget]bool{}
	for _, v := range slices.Concat(given, earlier) {
		target, k := valueTarget{v.Match, v.Key}, c.keyIndex.byName[v.Key]
		if k == nil || seen[target] {
			continue
		}
		seen[target] = true
		if from, to := before.of(v.Match, k), after.of(v.Match, k); from != to {
			differences = append(differences, Difference{v.Match, v.Key, clip(from), clip(to)})
		}
	}
	return differences
}

type valueTarget struct{ match, key string }

// givenValues has the values by target, and again those whose glob may match several names.
type givenValues struct {
	byTarget map[valueTarget]string
	broad    []GivenValue
}

func indexGiven(given []GivenValue) givenValues {
	values := givenValues{byTarget: map[valueTarget]string{}}
	for _, v := range given {
		values.byTarget[valueTarget{v.Match, v.Key}] = v.Value
		if strings.ContainsAny(v.Match, "*?[") {
			values.broad = append(values.broad, v)
		}
	}
	return values
}

// of returns a glob's own value, or else that of a broader glob, or else the general one.
func (g givenValues) of(match string, k *key) string {
	if value, given := g.byTarget[valueTarget{match, k.name}]; given {
		return value
	}
	for _, v := range slices.Backward(g.broad) {
		if covers, _ := path.Match(v.Match, match); covers && match != "" && v.Key == k.name { // Load has refused bad globs.
			return v.Value
		}
	}
	if value, given := g.byTarget[valueTarget{"", k.name}]; given {
		return value
	}
	fallback, _ := k.parse(untyped(k.fallback)) // Load has checked the defaults.
	return fallback.plain()
}
