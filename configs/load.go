package configs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Sources is where settings come from. A flag beats a variable, which beats
// the file, which beats the default.
type Sources struct {
	// File is a path, a preset's name, or empty.
	File string
	// Environment is in the form of os.Environ. An empty variable counts as unset.
	Environment []string
	// Flags are the named flags and each --set. A later one wins.
	Flags []Setting
}

// A Setting is a key given on the command line.
type Setting struct {
	Key, Value string
	// Flag is how the user gave it, such as "--time", for messages.
	Flag string
}

// configVariable names the file, so it is the caller's to read.
const configVariable = variablePrefix + "CONFIG"

// Load reads and checks the settings. Its error has one line for each fault,
// which names the place, the key and the cure.
func Load(schema Schema, sources Sources) (*Config, error) {
	c := &checker{keyIndex: newKeyIndex(schema)}
	config := &Config{keyIndex: c.keyIndex, sources: sources}
	var doc document
	config.file, doc = c.readFile(sources.File)
	config.Warnings, config.forced = c.readForced(sources)
	if err := c.layer(config, doc); err != nil {
		return nil, err
	}
	config.derive(func(*key) bool { return true })
	return config, nil
}

// readForced reads the variables and flags, which beat the file.
func (c *checker) readForced(sources Sources) (warnings []string, forced []assignment) {
	variables, warnings := c.readVariables(sources.Environment)
	return warnings, slices.Concat(variables, c.readFlags(sources.Flags))
}

// layer sets the assignments in force from the defaults, the file, and the variables and flags.
func (c *checker) layer(config *Config, doc document) error {
	defaults := c.readDefaults()
	if err := errors.Join(c.faults...); err != nil {
		return err
	}
	config.overrides = withoutForced(config.forced, doc.overrides)
	config.Awaited = c.awaited
	config.inForce = resolve(defaults, slices.Concat(doc.settings, config.forced))
	return nil
}

// derive fills in the tunings, the revision and the fields of the included keys from the
// assignments in force.
func (c *Config) derive(include func(*key) bool) {
	for _, a := range c.inForce {
		if a.key.scope != perProblem && include(a.key) {
			a.value.store(fields{Config: c})
		}
	}
	c.tunings = baseTunings(c.keyIndex.schema.Games, c.inForce)
	c.revision = revisionOf(c.inForce, c.overrides)
}

// resolve picks each key's assignment: the last that is given, or else the default.
func resolve(defaults, given []assignment) []assignment {
	winners := map[string]assignment{}
	for _, a := range slices.Concat(defaults, given) {
		winners[a.key.name] = a
	}
	inForce := make([]assignment, len(defaults))
	for i, a := range defaults {
		inForce[i] = winners[a.key.name]
	}
	return inForce
}

func (c *checker) readDefaults() []assignment {
	var defaults []assignment
	for i := range c.keyIndex.keys {
		k := &c.keyIndex.keys[i]
		if c.keyIndex.isSection(k.name) {
			c.refuseKey("default", k.name, errors.New("is both a key and a section; rename the game's weight or option"))
		}
		if a, ok := c.assign(k, untyped(k.fallback), "default", ""); ok {
			a.from = ""
			defaults = append(defaults, a)
		}
	}
	return defaults
}

func (c *checker) readFile(name string) (file, document) {
	if name == "" {
		return file{}, document{}
	}
	f, err := openFile(name)
	if err != nil {
		c.refuse(name, err)
		return file{}, document{}
	}
	return f, c.readDocument(f)
}

// readVariables only warns of unknown names: the environment is shared with
// scripts and containers that may use the prefix too.
func (c *checker) readVariables(environment []string) (settings []assignment, warnings []string) {
	for _, variable := range environment {
		name, text, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, variablePrefix) || name == configVariable || c.awaitsVariable(name) {
			continue
		}
		k := c.keyIndex.byVariable[name]
		if k == nil {
			warnings = append(warnings, fmt.Sprintf("%s is not a setting and is ignored; did you mean %s?", name, c.nearestVariable(name)))
		} else if text != "" {
			if a, ok := c.assign(k, untyped(text), name, ""); ok {
				settings = append(settings, a)
			}
		}
	}
	return settings, warnings
}

func (c *checker) nearestVariable(name string) string {
	endings := []string{strings.TrimPrefix(configVariable, variablePrefix)}
	for _, key := range c.keyIndex.names {
		endings = append(endings, strings.TrimPrefix(variableName(key), variablePrefix))
	}
	return variablePrefix + nearest(strings.ToUpper(strings.TrimPrefix(name, variablePrefix)), "_", endings)
}

func (c *checker) readFlags(flags []Setting) []assignment {
	var settings []assignment
	for _, flag := range flags {
		name := strings.ToLower(strings.TrimSpace(flag.Key))
		from := cmp.Or(flag.Flag, "--set")
		switch k := c.keyIndex.byName[name]; {
		case k != nil:
			if a, ok := c.assign(k, untyped(flag.Value), from, ""); ok {
				settings = append(settings, a)
			}
		case c.awaits(name):
		case strings.HasPrefix(name, problemsKey):
			c.refuseKey(from, name, errors.New("overrides cannot be given as flags; put them in a config file"))
		default:
			c.refuseKey(from, name, c.keyIndex.unknown(name))
		}
	}
	return settings
}
