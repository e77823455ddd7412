package halite

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// A bot plays one game as one player.
type bot interface {
	// move gives orders to the bot's pieces, which are still until then. It neither
	// reads nor changes the orders of other cells.
	move(w *world, orders []order)
}

// A design is a bot's numbers.
type design interface {
	// knobs point into the design.
	knobs() []knob
	newBot(start *world, me tag, seed uint64) bot
}

// A knob ties a parameter to the place where a design keeps it.
type knob struct {
	value *float64
	games.Parameter
}

func plain(value *float64, name string, start, least, most float64, help string) knob {
	return knob{value, games.Parameter{Name: name, Default: start, Min: least, Max: most, Help: help}}
}

func ratio(value *float64, name string, start, least, most float64, help string) knob {
	k := plain(value, name, start, least, most, help)
	k.Ratio = true
	return k
}

func whole(value *float64, name string, start, least, most float64, help string) knob {
	k := plain(value, name, start, least, most, help)
	k.Whole = true
	return k
}

func setDefaults(d design) {
	for _, k := range d.knobs() {
		*k.value = k.Default
	}
}

type botKind struct {
	name, help string
	blank      func() design
}

func botKinds() []botKind {
	return []botKind{
		{"claims", "targets claim pieces layer by layer, after ewirkerman's bot", func() design { return new(claimsDesign) }},
		{"field", "pieces flow down a potential field, after erdman's bot", func() design { return new(fieldDesign) }},
		{"planner", "field, which also rehearses its opening and searches its fights", func() design { return new(plannerDesign) }},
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
	for _, k := range kind.blank().knobs() {
		parameters = append(parameters, k.Parameter)
	}
	return parameters
}

func (kind botKind) start(values []float64, w *world, me tag, seed uint64) bot {
	d := kind.blank()
	for i, k := range d.knobs() {
		*k.value = values[i]
	}
	return d.newBot(w, me, seed)
}
