// Package ability says which optional interfaces of package games a problem supports.
package ability

import "github.com/evofarm/evofarm/games"

// A Set has one field for each optional interface that a wrapper may or may not support.
type Set struct {
	Playable  bool
	Paced     bool
	Malleable bool
	Crossable bool
	Tunable   bool
	Visible   bool
	Renderer  bool
}

// A Declarer is a problem that has more methods than it supports, because it wraps a module or
// another problem. Go fixes a type's methods before a wrapper knows what it will wrap.
type Declarer interface {
	Abilities() Set
}

// Of returns the interfaces to which a problem may be converted, and whose methods work.
func Of(problem games.Problem) Set {
	if declarer, ok := problem.(Declarer); ok {
		return declarer.Abilities()
	}
	var set Set
	_, set.Playable = problem.(games.Playable)
	_, set.Paced = problem.(games.Paced)
	_, set.Malleable = problem.(games.Malleable)
	_, set.Crossable = problem.(games.Crossable)
	_, set.Tunable = problem.(games.Tunable)
	_, set.Visible = problem.(games.Visible)
	_, set.Renderer = problem.(games.Renderer)
	return set
}
