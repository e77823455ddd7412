package plugin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/internal/parameter"
)

const maxParameters = 64

// PlaceholderOf stands for a parameter's value.
func PlaceholderOf(parameterName string) Placeholder { return Placeholder("{" + parameterName + "}") }

func readParameters(v value) (all []parameter.Parameter) {
	if v.isEmpty() {
		return nil
	}
	v.expect(v.isSection(), "give a line for each, such as heat: {default: 1, min: 0.01, max: 100, log: true}")
	known := readers{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		known[pair[0].Value] = func(v value) { all = append(all, readParameter(pair[0].Value, v)) }
	}
	v.section(known)
	return all
}

// readParameter tells the kind from the keys, and from how the numbers are written.
func readParameter(name string, v value) parameter.Parameter {
	p := parameter.Parameter{Name: name, Kind: parameter.Whole}
	var fallback string
	var whole *bool
	number := func(v value) float64 {
		read, err := strconv.ParseFloat(v.text(), 64)
		v.expect(err == nil, "%.60q is not a number", v.node.Value)
		if hasFraction(v.node.Value) {
			p.Kind = parameter.Real
		}
		return read
	}
	v.section(readers{
		"default": func(v value) { fallback = v.text() },
		"min":     func(v value) { p.Min = number(v) },
		"max":     func(v value) { p.Max = number(v) },
		"log":     func(v value) { p.Log = v.truth() },
		"whole":   func(v value) { whole = new(v.truth()) },
		"choices": func(v value) { p.Choices = v.texts() },
	})
	has := func(key string) bool { return v.has(v.key + "." + key) }
	isNumber := slices.ContainsFunc([]string{"min", "max", "log", "whole"}, has)
	v.require(has("default"), v.key+".default", "missing; give the value from which tuning starts")
	switch {
	case has("choices"):
		v.expect(!isNumber, "with choices, give only a default")
		p.Kind, p.Max = parameter.Choice, float64(len(p.Choices)-1)
	case !isNumber && slices.Contains([]string{"true", "false"}, strings.ToLower(fallback)):
		p.Kind, p.Max = parameter.Switch, 1
	case !has("min") || !has("max"):
		v.expect(false, "give min and max for a number, choices for a word, or the default true or false for a switch")
	case whole != nil && *whole:
		p.Kind = parameter.Whole
	case whole != nil || hasFraction(fallback):
		p.Kind = parameter.Real
	}
	p.Default = p.Min
	if v.add(v.key, p.Check()); v.first == nil {
		var err error
		p.Default, err = p.Parse(fallback)
		v.add(v.key+".default", err)
	}
	return p
}

func hasFraction(number string) bool { return strings.ContainsAny(number, ".eE") }

func (s Solver) checkParameters(f *faults, key string) {
	f.require(len(s.Parameters) <= maxParameters, key+".parameters", "there are %d; keep to %d", len(s.Parameters), maxParameters)
	for i, p := range s.Parameters {
		key := fmt.Sprintf("%s.parameters.%s", key, p.Name)
		placeholder := PlaceholderOf(p.Name)
		f.add(key, CheckName(p.Name))
		f.require(braces().MatchString(string(placeholder)), key, "begin its name with a letter")
		// The config's key for the solver's time is beside those of its parameters.
		f.require(!slices.Contains(solving.allows, placeholder) && p.Name != "time", key, "evofarm has its own %s; choose another name", p.Name)
		f.require(!slices.ContainsFunc(s.Parameters[:i], func(other parameter.Parameter) bool { return other.Name == p.Name }), key, "it is given twice; keep one")
		f.require(s.Uses(placeholder), key, "the command does not use it; add %s as an argument", placeholder)
		f.add(key, p.Check())
	}
}
