package configs

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// An override is one entry of the problems list.
type override struct {
	match    string
	settings []assignment
	// beaten are the settings that lost to a flag or variable. They are only shown.
	beaten []assignment
}

// Tuning gives the settings for one problem, with its overrides applied. The
// result is the caller's own. For a game outside the schema it has no weights.
func (c *Config) Tuning(game, problemName string) Tuning {
	base, known := c.tunings[game]
	if !known {
		game = ""
		base = c.tunings[""]
	}
	tuning := base.clone()
	for _, o := range c.overrides {
		// Load has refused bad globs.
		if matched, _ := path.Match(o.match, problemName); matched {
			tuning.apply(game, o.settings)
		}
	}
	tuning.Job.MaxTime = max(tuning.Job.MaxTime, tuning.Job.Time)
	return tuning
}

// Revision is a short hash of all that Tuning can return. Paths, addresses,
// secrets, the run's budget and seed, and where a value came from do not change it.
func (c *Config) Revision() string {
	return c.revision
}

// IsGiven reports whether a flag, a variable or the file set a key, even to its default.
func (c *Config) IsGiven(key string) bool {
	return slices.ContainsFunc(c.inForce, func(a assignment) bool { return a.key.name == key && a.from != "" })
}

// TargetsKnown reports whether the target of any problem may be its known score.
func (c *Config) TargetsKnown() bool {
	return c.tunings[""].Target == TargetKnown || slices.ContainsFunc(c.overrides, func(o override) bool {
		var tuning Tuning
		tuning.apply("", o.settings)
		return tuning.Target == TargetKnown
	})
}

func (t Tuning) clone() Tuning {
	t.Replicate = slices.Clone(t.Replicate)
	t.Weights = games.Weights{Moves: slices.Clone(t.Weights.Moves), Guide: slices.Clone(t.Weights.Guide)}
	options := make(games.Options, len(t.Options))
	for name, list := range t.Options {
		options[name] = slices.Clone(list)
	}
	t.Options = options
	return t
}

// apply stores those of the settings that concern a problem of the game.
func (t *Tuning) apply(game string, settings []assignment) {
	for _, a := range settings {
		if owner := gameOf(a.key.name); a.key.scope == perProblem && (owner == "" || owner == game) {
			a.value.store(fields{Tuning: t})
		}
	}
}

func baseTunings(all []games.Info, inForce []assignment) map[string]Tuning {
	tunings := map[string]Tuning{}
	for _, game := range append([]games.Info{{}}, all...) {
		tuning := Tuning{Replicate: make([]float64, len(game.Events)), Weights: game.DefaultWeights(), Options: games.Options{}}
		tuning.apply(game.Name, inForce)
		tunings[game.Name] = tuning
	}
	return tunings
}

// withoutForced sets aside what overrides say about keys that a flag or variable gave.
func withoutForced(forced []assignment, overrides []override) []override {
	result := make([]override, len(overrides))
	for i, o := range overrides {
		result[i].match = o.match
		for _, a := range o.settings {
			if slices.ContainsFunc(forced, func(f assignment) bool { return f.key == a.key }) {
				result[i].beaten = append(result[i].beaten, a)
			} else {
				result[i].settings = append(result[i].settings, a)
			}
		}
	}
	return result
}

func revisionOf(inForce []assignment, overrides []override) string {
	hash := sha256.New()
	// The general settings count as an override with a glob that no user can give.
	for _, o := range append([]override{{settings: inForce}}, overrides...) {
		var lines []string
		for _, a := range o.settings {
			if a.key.scope == perProblem {
				lines = append(lines, a.key.name+"="+a.value.yaml)
			}
		}
		if len(lines) > 0 {
			slices.Sort(lines)
			fmt.Fprintf(hash, "%q\n%s\n", o.match, strings.Join(lines, "\n"))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:4])
}
