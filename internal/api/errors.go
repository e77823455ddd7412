// Package api has the types and errors that a farm and its clients share. Their
// JSON names are those of the HTTP API.
package api

import (
	"errors"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// The causes that callers tell apart, beside games.ErrInvalid.
var (
	// ErrUnknownProblem means that a name matches no problem, or several.
	ErrUnknownProblem = problemfile.ErrUnknownProblem
	// ErrUnsolved means that a problem has no answer yet.
	ErrUnsolved = errors.New("no answer yet")
	// ErrUnknownAnswer means that a problem's current revision keeps no answer with that hash.
	ErrUnknownAnswer = errors.New("the farm does not keep this answer")
	// ErrOtherRevision means that a position was reached in another version of the problem.
	ErrOtherRevision = errors.New("the farm has another revision")
	// ErrSetting means that a change to the settings is not valid.
	ErrSetting = errors.New("nothing was changed")
	// ErrRevocation means that a revocation names no one answer or build.
	ErrRevocation = errors.New("nothing was changed")
	// ErrRun means that a solver cannot be run as it was asked for.
	ErrRun = errors.New("the solver was not run")
	// ErrQuery means that a request asks for a sort, a state or a page that cannot be.
	ErrQuery = errors.New("wrong query")
)
