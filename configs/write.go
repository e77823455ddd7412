package configs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// WriteCommented writes the settings in force as YAML that loads to the same
// settings. Each key has its help and, unless it is a default, its origin.
// A value that holds a secret is masked and commented out.
func (c *Config) WriteCommented(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# The settings in force (revision %s).\n", c.revision)
	c.writeSettings(&out, c.inForce)
	_, err := out.WriteTo(w)
	return err
}

const aboutReplication = `# Replication weights
#
# The search takes a state of a game, and extends it with a few moves. Some moves
# cause an event, such as collecting an item. A state that met an event is
# replicated: the search goes on from it more often. The event's weight says how much more.
#
# A weight is from 0 to 1000, and 0 means no extra copies. Raise it if the event leads
# to good answers. Weights do not change scores, and do not steer your own solvers.
# To see whether an edit helped, run: evofarm compare default farm.yaml PROBLEMS
# The page docs/weights.md of the manual has an example.
`

// InitialFile returns the config file for a new folder. It has the settings of
// WriteCommented, but opens with the replication weights and what they mean.
func (c *Config) InitialFile() []byte {
	var replication branch
	var others []assignment
	for _, a := range c.inForce {
		if parts := strings.Split(a.key.name, "."); len(parts) == 4 && parts[0] == gamesSection && Group(parts[2]) == Replicate {
			replication.child(strings.Join(parts[:3], ".")).child(parts[3]).setting = a
		} else {
			others = append(others, a)
		}
	}
	var out bytes.Buffer
	if len(replication.children) > 0 {
		out.WriteString(aboutReplication)
		replication.writeSections(&out)
		out.WriteString("\n# All other settings\n#\n")
	}
	c.writeSettings(&out, others)
	return out.Bytes()
}

func (c *Config) writeSettings(out *bytes.Buffer, settings []assignment) {
	fmt.Fprintf(out, "# A value from \"config set\" beats a flag, which beats an %s* variable, which beats the config file.\n", variablePrefix)
	nest(settings).writeSections(out)
	c.writeOverrides(out)
}

func (c *Config) writeOverrides(out *bytes.Buffer) {
	out.WriteString("\n# Overrides for the problems whose names match a glob. Later entries win.\n")
	if len(c.overrides) == 0 {
		fmt.Fprintf(out, "%s: []\n", problemsKey)
	} else {
		fmt.Fprintf(out, "%s:\n", problemsKey)
	}
	for _, o := range c.overrides {
		fmt.Fprintf(out, "  - %s: %q\n", matchKey, o.match)
		for _, a := range o.settings {
			writeSetting(out, "    ", a.key.name, a)
		}
		for _, a := range o.beaten {
			winner := c.inForce[slices.IndexFunc(c.inForce, func(f assignment) bool { return f.key == a.key })]
			fmt.Fprintf(out, "    # %s: %s  # from %s, but %s wins\n", a.key.name, a.value.yaml, oneLine(a.from), oneLine(winner.from))
		}
	}
}

// WriteJSON writes one object. Its "settings" are a valid JSON config. Values
// that hold a secret are left out of those, and listed masked under "hidden".
// "origins" says where each value that is not a default came from.
func (c *Config) WriteJSON(w io.Writer) error {
	report := struct {
		Revision string            `json:"revision"`
		Settings *branch           `json:"settings"`
		Origins  map[string]string `json:"origins"`
		Hidden   map[string]string `json:"hidden"`
	}{Revision: c.revision, Origins: map[string]string{}, Hidden: map[string]string{}}

	var shown []assignment
	for _, a := range c.inForce {
		if a.from != "" {
			report.Origins[a.key.name] = a.from
		}
		if a.value.masked != "" {
			report.Hidden[a.key.name] = a.value.masked
		} else {
			shown = append(shown, a)
		}
	}
	overrides := make([]*branch, len(c.overrides))
	for i, o := range c.overrides {
		overrides[i] = nest(slices.Concat([]assignment{rawJSON(matchKey, jsonText(o.match))}, o.settings))
	}
	list, err := json.Marshal(overrides)
	if err != nil {
		return err
	}
	report.Settings = nest(append(shown, rawJSON(problemsKey, list)))

	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// rawJSON lets something that is no key be given to nest.
func rawJSON(name string, content json.RawMessage) assignment {
	return assignment{key: &key{name: name}, value: value{json: content}}
}

// A branch is a section with children, or else one setting.
type branch struct {
	name     string
	children []*branch
	setting  assignment
}

// nest groups settings by the dots in their names, and keeps their order.
func nest(settings []assignment) *branch {
	root := &branch{}
	for _, a := range settings {
		at := root
		for name := range strings.SplitSeq(a.key.name, ".") {
			at = at.child(name)
		}
		at.setting = a
	}
	return root
}

// child adds the child if it is missing.
func (b *branch) child(name string) *branch {
	i := slices.IndexFunc(b.children, func(child *branch) bool { return child.name == name })
	if i < 0 {
		i = len(b.children)
		b.children = append(b.children, &branch{name: name})
	}
	return b.children[i]
}

// writeSections puts a blank line before each child.
func (b *branch) writeSections(out *bytes.Buffer) {
	for _, child := range b.children {
		out.WriteString("\n")
		child.writeYAML(out, "")
	}
}

func (b *branch) writeYAML(out *bytes.Buffer, indent string) {
	if b.setting.key != nil {
		writeSetting(out, indent, b.name, b.setting)
		return
	}
	fmt.Fprintf(out, "%s%s:\n", indent, b.name)
	for _, child := range b.children {
		child.writeYAML(out, indent+"  ")
	}
}

func writeSetting(out *bytes.Buffer, indent, name string, a assignment) {
	if a.key.help != "" {
		fmt.Fprintf(out, "%s# %s\n", indent, oneLine(a.key.help))
	}
	switch {
	case a.value.masked != "":
		fmt.Fprintf(out, "%s# %s: %s  # hidden; from %s\n", indent, name, strconv.Quote(a.value.masked), oneLine(a.from))
	case a.from != "":
		fmt.Fprintf(out, "%s%s: %s  # from %s\n", indent, name, a.value.yaml, oneLine(a.from))
	default:
		fmt.Fprintf(out, "%s%s: %s\n", indent, name, a.value.yaml)
	}
}

// MarshalJSON keeps the order of the children, which a map would lose.
func (b *branch) MarshalJSON() ([]byte, error) {
	if b.setting.key != nil {
		return b.setting.value.json, nil
	}
	encoded := make([][]byte, len(b.children))
	for i, child := range b.children {
		content, err := child.MarshalJSON()
		if err != nil {
			return nil, err
		}
		encoded[i] = fmt.Appendf(nil, "%s:%s", jsonText(child.name), content)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(encoded, []byte(","))), nil
}
