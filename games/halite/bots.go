package halite

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// A bot plays one game as one player.
type bot interface {
	// move sets the orders of the bot's pieces, which must all be still before the call. It
	// neither reads nor changes the orders of other cells.
	move(w *world, orders []order)
}

// A botConfig holds the values of a bot's parameters.
type botConfig interface {
	// parameters returns the bot's parameters, each with a pointer to its field in the
	// config.
	parameters() []parameter
	newBot(initial *world, me tag, seed uint64) bot
}

// A parameter is a games.Parameter, with a pointer to the field that holds its value.
type parameter struct {
	value *float64
	games.Parameter
}

func realParameter(value *float64, name string, initial, lowest, highest float64, help string) parameter {
	return parameter{value, games.Parameter{Name: name, Default: initial, Min: lowest, Max: highest, Help: help}}
}

func ratioParameter(value *float64, name string, initial, lowest, highest float64, help string) parameter {
	k := realParameter(value, name, initial, lowest, highest, help)
	k.Ratio = true
	return k
}

func wholeParameter(value *float64, name string, initial, lowest, highest float64, help string) parameter {
	k := realParameter(value, name, initial, lowest, highest, help)
	k.Whole = true
	return k
}

func setDefaults(d botConfig) {
	for _, k := range d.parameters() {
		*k.value = k.Default
	}
}

type botKind struct {
	name, help string
	newConfig  func() botConfig
}

func botKinds() []botKind {
	return []botKind{
		{"claims", "each target calls for pieces, nearest first; based on ewirkerman's bot", func() botConfig { return new(claimsConfig) }},
		{"field", "pieces move towards cells of lower potential; based on erdman's bot", func() botConfig { return new(fieldConfig) }},
		{"planner", "the bot field, but it also simulates its opening and searches its fights", func() botConfig { return new(plannerConfig) }},
	}
}

func findBot(name string) (botKind, error) {
	for _, kind := range botKinds() {
		if kind.name == name {
			return kind, nil
		}
	}
	return botKind{}, fmt.Errorf("there is no bot called %q", name)
}

func (kind botKind) parameters() (parameters []games.Parameter) {
	for _, k := range kind.newConfig().parameters() {
		parameters = append(parameters, k.Parameter)
	}
	return parameters
}

func (kind botKind) newBot(values []float64, w *world, me tag, seed uint64) bot {
	d := kind.newConfig()
	for i, k := range d.parameters() {
		*k.value = values[i]
	}
	return d.newBot(w, me, seed)
}
