// Package wire defines the messages between coordinator and workers. Any of
// them may be lost, late or doubled.
package wire

import (
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin/solver"
)

// Format is the encoding of every message but heartbeats.
var Format = codec.Format{Name: "message", Version: 1}

// A Ref names one revision of one problem.
type Ref struct {
	Game, Name, Part, Revision string
}

func (r Ref) String() string {
	if r.Part == "" {
		return r.Name
	}
	return r.Name + " part " + r.Part
}

// A Source answers a worker that asks for the problem of a Ref.
type Source = games.Source

// A PackageRequest asks for the manifest and the list of files of a pushed package.
type PackageRequest struct{ Hash string }

// A ContentRequest asks for one file of a pushed package.
type ContentRequest struct{ Hash string }

// A SolverInputRequest asks what the solver of a job is to read.
type SolverInputRequest struct{ Job string }

// A SolverInput answers a SolverInputRequest, so that the worker needs no copy of the game.
type SolverInput struct {
	Input solver.Input
	// Submission tells that the solver gets the whole file, and so writes a submission.
	Submission bool
}
