package configs

import (
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/parameter"
)

// A Solver is an outside solver, as far as it has keys.
type Solver struct {
	Game, Name string
	Parameters []parameter.Parameter
}

// SolverTuning is the settings of one solver on one problem.
type SolverTuning struct {
	// Time is the length of each run, or 0 if that is not set.
	Time time.Duration
	// Pinned has the parameters that are not to be tuned.
	Pinned map[string]string
}

// GeneralSolver has a solver's settings without any override.
func (c *Config) GeneralSolver(game, name string) SolverTuning { return c.tunings[game].Solvers[name] }

const solversSection = "solvers"

func (s Solver) section() string {
	return strings.Join([]string{gamesSection, s.Game, solversSection, s.Name}, ".")
}

// Key is that which pins one of the solver's parameters.
func (s Solver) Key(parameterName string) string { return s.section() + "." + parameterName }

func (s Solver) keys() []key {
	edit := func(f fields, change func(*SolverTuning)) {
		// Tunings share these maps, so each change makes new ones.
		own := f.Solvers[s.Name]
		own.Pinned = maps.Collect(maps.All(own.Pinned))
		change(&own)
		f.Solvers = maps.Collect(maps.All(f.Solvers))
		f.Solvers[s.Name] = own
	}
	keys := []key{{s.Key("time"), "", perProblem, solverTime(edit), "Length of each run of this solver. Empty means that game.yaml and the farm decide."}}
	for _, p := range s.Parameters {
		help := "Sets this parameter to " + p.Describe() + ". Empty means that the farm tunes it."
		keys = append(keys, key{s.Key(p.Name), "", perProblem, pin(p, edit), help})
	}
	return keys
}

type solverEditor func(fields, func(*SolverTuning))

// isBlank tells the empty text, which takes a solver's key back.
func isBlank(n *yaml.Node) bool {
	return n.Value == "" && (kindOf(n) == untypedNode || kindOf(n) == textNode)
}

func solverValue(text string, store func(fields)) value {
	v := textValue(text, nil)
	v.store = store
	return v
}

func solverTime(edit solverEditor) parser {
	return func(n *yaml.Node) (value, error) {
		var length time.Duration
		v := solverValue("", func(fields) {})
		if !isBlank(n) {
			var err error
			if v, err = duration(24*time.Hour, func(fields) *time.Duration { return &length })(n); err != nil {
				return v, err
			}
		}
		v.store(fields{})
		v.store = func(f fields) { edit(f, func(own *SolverTuning) { own.Time = length }) }
		return v, nil
	}
}

func pin(p parameter.Parameter, edit solverEditor) parser {
	return func(n *yaml.Node) (value, error) {
		if isBlank(n) {
			return solverValue("", func(f fields) { edit(f, func(own *SolverTuning) { delete(own.Pinned, p.Name) }) }), nil
		}
		if n.Kind != yaml.ScalarNode && kindOf(n) != untypedNode {
			return value{}, wrongType(n, p.Describe())
		}
		pinned, err := p.Parse(n.Value)
		if err != nil {
			return value{}, err
		}
		store := func(f fields) { edit(f, func(own *SolverTuning) { own.Pinned[p.Name] = p.Text(pinned) }) }
		if p.Kind == parameter.Choice {
			return solverValue(p.Text(pinned), store), nil
		}
		return numberValue(p.Text(pinned), store), nil
	}
}

// lackedSolver returns GAME.solvers.NAME if a name is within a solver that the schema lacks, and otherwise "".
func (x *keyIndex) lackedSolver(name string) string {
	words := strings.SplitN(name, ".", 5)
	if len(words) < 4 || words[0] != gamesSection || words[2] != solversSection {
		return ""
	}
	if slices.ContainsFunc(x.schema.Solvers, func(s Solver) bool { return s.Game == words[1] && s.Name == words[3] }) {
		return ""
	}
	return strings.Join(words[1:4], ".")
}
