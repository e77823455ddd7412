package guest

import "github.com/evofarm/evofarm/games"

// Parts are the optional parts of the ABI that a module has. Paced and Frames come only with States.
type Parts struct{ States, Paced, Frames, Neighbours bool }

// Parts never changes.
func (m *Module) Parts() Parts {
	return Parts{States: m.has[start], Paced: m.has[movesLeft], Frames: m.has[draw], Neighbours: m.has[begin]}
}

// As returns a problem with the given judge, and with exactly the optional
// interfaces of the given parts. If p is nil, it is good only for type assertions.
func (p *Problem) As(parts Parts, judge games.Problem) games.Problem {
	type (
		J = games.Problem
		S = games.Playable
		P = games.Paced
		F = games.Visible
		N = games.Malleable
	)
	switch parts {
	case Parts{Neighbours: true}:
		return struct {
			J
			N
		}{judge, p}
	case Parts{States: true}:
		return struct {
			J
			S
		}{judge, p}
	case Parts{States: true, Neighbours: true}:
		return struct {
			J
			S
			N
		}{judge, p, p}
	case Parts{States: true, Paced: true}:
		return struct {
			J
			S
			P
		}{judge, p, p}
	case Parts{States: true, Paced: true, Neighbours: true}:
		return struct {
			J
			S
			P
			N
		}{judge, p, p, p}
	case Parts{States: true, Frames: true}:
		return struct {
			J
			S
			F
		}{judge, p, p}
	case Parts{States: true, Frames: true, Neighbours: true}:
		return struct {
			J
			S
			F
			N
		}{judge, p, p, p}
	case Parts{States: true, Frames: true, Paced: true}:
		return struct {
			J
			S
			F
			P
		}{judge, p, p, p}
	case Parts{States: true, Frames: true, Paced: true, Neighbours: true}:
		return struct {
			J
			S
			F
			P
			N
		}{judge, p, p, p, p}
	}
	return struct{ J }{judge}
}
