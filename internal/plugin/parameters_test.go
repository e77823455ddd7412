package plugin

import (
	"strings"
	"testing"
)

func withSolver(command, parameters string) tree {
	return tree{ManifestName: "name: toy\nsolvers:\n  - name: mine\n    command: " + command + "\n    parameters:\n      " + parameters + "\n"}
}

func TestTheKindOfAParameterFollowsFromHowItIsWritten(t *testing.T) {
	for written, want := range map[string]string{
		"{default: 1, min: 0.01, max: 10000, log: true}": "{x real 1 0.01 10000 true []}",
		"{default: 5, min: 0, max: 50}":                  "{x whole 5 0 50 false []}",
		"{default: 0.5, min: 0, max: 1}":                 "{x real 0.5 0 1 false []}",
		"{default: 5, min: -9, max: 50, whole: false}":   "{x real 5 -9 50 false []}",
		"{default: 1e3, min: 1, max: 1e6, whole: yes}":   "{x whole 1000 1 1e+06 false []}",
		"{default: True}":                                "{x switch 1 0 1 false []}",
		"{default: 02, choices: [a b, 02, true]}":        "{x choice 1 0 2 false [a b 02 true]}",
	} {
		p, _ := withSolver("mine {x}", "x: "+written).read(t)
		prints(t, p.Manifest.Solvers[0].Parameters[0], want)
	}
}

func TestAWrongParameterOrPlaceholderIsNamed(t *testing.T) {
	const sound = "x: {default: 1, min: 0, max: 2}"
	for _, test := range []struct{ command, parameters, want string }{
		{"mine {x}", "x: {default: 3, min: 0, max: 2}", `line 6: solvers[0].parameters.x.default: "3" is not a whole number from 0 to 2`},
		{"mine {x}", "x: {default: 1, min: 0, max: 2, log: true}", "with log, min must be above 0"},
		{"mine {x}", "x: {default: 1, min: 2, max: 2}", "min must be below max"},
		{"mine {x}", "x: {default: 1, min: 0, max: inf}", "between -1e15 and 1e15"},
		{"mine {x}", "x: {default: 1}", "give min and max for a number"},
		{"mine {x}", "x: {min: 1, max: 2}", "x.default: missing"},
		{"mine {x}", "x: {default: 1, min: 0, maxx: 2}", "did you mean max?"},
		{"mine {x}", "x: {default: c, choices: [a, b]}", `"c" is not one of a, b`},
		{"mine {x}", "x: {default: a, choices: [a]}", "from 2 to 32 choices"},
		{"mine {x}", "x: 5", "it needs keys of its own"},
		{"mine {x}", "- x", "give a line for each"},
		{"mine", sound, "the command does not use it; add {x}"},
		{"mine {seed}", "seed: {default: true}", "evofarm has its own seed"},
		{"mine {T0}", "T0: {default: true}", "lower-case"},
		{"mine {x} {SEED}", sound, "a solver has no {SEED}"},
		{"mine {x} --t={t0}", sound, "a solver has no {t0}"},
		{"mine {x} {seed04}", sound, "or write {{seed04}} for the text itself"},
		{"mine {x} {seed:04d}", sound, "a solver has no {seed:04d}"},
		{"mine {x} {seed", sound, "{seed is missing a brace; write {seed}"},
		{"mine {x} --seed=seed}", sound, "is missing a brace; write {seed}"},
		{"mine {x} {seed)", sound, "is missing a brace; write {seed}"},
		{"mine {x} { seed }", sound, "{ seed } has spaces"},
		{"mine {x} {parent} {from}", sound, "{from} needs {to} too"},
		{"mine {x} {from} {to}", sound, "{from} needs {parent} too"},
	} {
		if _, _, err := Read(withSolver(test.command, test.parameters).write(t)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q with %q gives %v, want %s", test.command, test.parameters, err, test.want)
		}
	}
}

func TestBracesThatAreNoPlaceholdersReachTheProgram(t *testing.T) {
	p, _ := withSolver(`[sh, -c, 'echo ${HOME} ${1} {{T}} a{2} {"k":1} {x}']`, "x: {default: true}").read(t)
	prints(t, p.Manifest.Solvers[0].Fill(map[Placeholder]string{"{x}": "{seed}"})[2], `echo ${HOME} ${1} {T} a{2} {"k":1} {seed}`)
}

func TestOtherParametersMakeAnotherBuild(t *testing.T) {
	one, _ := withSolver("mine {x}", "x: {default: true}").read(t)
	other, _ := withSolver("mine {x}", "x: {default: false}").read(t)
	if one.Build(one.Manifest.Solvers[0]) == other.Build(other.Manifest.Solvers[0]) || one.Hash() == other.Hash() {
		t.Error("a new default changes nothing")
	}
}
