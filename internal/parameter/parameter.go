// Package parameter describes the values that an outside solver lets the farm choose.
package parameter

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Kind says which values a parameter takes.
type Kind string

// The kinds. A switch is 0 or 1, and a choice is an index into Choices.
const (
	Real   Kind = "real"
	Whole  Kind = "whole"
	Switch Kind = "switch"
	Choice Kind = "choice"
)

// A Parameter is stored in its package, under these names.
type Parameter struct {
	Name    string  `json:"name"`
	Kind    Kind    `json:"kind"`
	Default float64 `json:"default"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	// Log means that doubling is the same size of change anywhere in the range.
	Log     bool     `json:"log,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

const (
	maxChoices = 32
	// maxSize keeps whole numbers exact.
	maxSize = 1e15
)

// Check refuses a parameter that cannot be tuned.
func (p Parameter) Check() error {
	switch {
	case !slices.Contains([]Kind{Real, Whole, Switch, Choice}, p.Kind):
		return fmt.Errorf("%.20q is not a kind of parameter", p.Kind)
	case p.Kind == Choice && (len(p.Choices) < 2 || len(p.Choices) > maxChoices || p.Min != 0 || p.Max != float64(len(p.Choices)-1)):
		return fmt.Errorf("give from 2 to %d choices", maxChoices)
	case len(slices.Compact(slices.Sorted(slices.Values(p.Choices)))) < len(p.Choices):
		return errors.New("two choices are the same; keep one")
	case slices.ContainsFunc(p.Choices, func(choice string) bool { return choice == "" || strings.Contains(choice, "\x00") }):
		return errors.New("a choice is empty, or has a zero byte; give a word")
	case !(-maxSize <= p.Min && p.Max <= maxSize):
		return errors.New("keep min and max between -1e15 and 1e15")
	case !(p.Min < p.Max):
		return errors.New("min must be below max; for a fixed value, write it in the command")
	case p.Log && p.Min <= 0:
		return errors.New("with log, min must be above 0")
	case p.Kind != Real && (p.Min != math.Trunc(p.Min) || p.Max != math.Trunc(p.Max)):
		return errors.New("min and max must be whole numbers")
	case !p.allows(p.Default):
		return fmt.Errorf("the default must be %s", p.Describe())
	}
	return nil
}

func (p Parameter) allows(value float64) bool {
	return p.Min <= value && value <= p.Max && (p.Kind == Real || value == math.Trunc(value))
}

// Describe puts the allowed values into words.
func (p Parameter) Describe() string {
	switch p.Kind {
	case Choice:
		return "one of " + strings.Join(p.Choices, ", ")
	case Switch:
		return "true or false"
	case Whole:
		return "a whole number from " + p.Text(p.Min) + " to " + p.Text(p.Max)
	}
	return "a number from " + p.Text(p.Min) + " to " + p.Text(p.Max)
}

// Text is a value as the solver gets it. A switch is 1 or 0, since atoi reads "true" as 0.
func (p Parameter) Text(value float64) string {
	if p.Kind == Choice {
		return p.Choices[int(value)]
	}
	return strconv.FormatFloat(value+0, 'f', -1, 64) // Adding 0 turns -0 into 0.
}

// Parse reads a value as Text writes it, or as a user types it.
func (p Parameter) Parse(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch p.Kind {
	case Choice:
		value, err = float64(slices.Index(p.Choices, text)), nil
	case Switch:
		var on bool
		if on, err = strconv.ParseBool(strings.TrimSpace(text)); on {
			value = 1
		}
	}
	if err != nil || !p.allows(value) {
		return 0, fmt.Errorf("%.60q is not %s", text, p.Describe())
	}
	return value, nil
}

// A Setting has values for some of a solver's parameters, by name.
type Setting map[string]float64

// Defaults is the setting that a solver declares.
func Defaults(parameters []Parameter) Setting {
	setting := Setting{}
	for _, p := range parameters {
		setting[p.Name] = p.Default
	}
	return setting
}

// With returns the setting with the values of another in place of its own.
func (s Setting) With(other Setting) Setting {
	both := Setting{}
	for name, value := range s {
		both[name] = value
		if replacement, given := other[name]; given {
			both[name] = replacement
		}
	}
	return both
}

// Texts has each value as the solver gets it. It is nil if there are no parameters.
func (s Setting) Texts(parameters []Parameter) (texts map[string]string) {
	for _, p := range parameters {
		if texts == nil {
			texts = map[string]string{}
		}
		texts[p.Name] = p.Text(s[p.Name])
	}
	return texts
}

// Parse is the inverse of Texts. It passes over the names that the parameters lack, and the values that they refuse.
func Parse(parameters []Parameter, texts map[string]string) Setting {
	setting := Setting{}
	for _, p := range parameters {
		if value, err := p.Parse(texts[p.Name]); err == nil {
			setting[p.Name] = value
		}
	}
	return setting
}
