package web

import (
	"errors"
	"net/http"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/view/replay"
)

// A failure is an error as it crosses HTTP. Its cause lets errors.Is work on
// the client's side as it does on the server's.
type failure struct {
	Message string `json:"error"`
	Cause   string `json:"cause,omitempty"`
}

// ErrRefused means that the farm is there, but wants another token.
var ErrRefused = errors.New("the farm wants its token; set EVOFARM_TOKEN or EVOFARM_TOKEN_FILE")

// The server's other refusals.
var (
	errWorkerToken = errors.New("that is a worker's token, with which a machine can only work; use the farm's own token, as in the pull line of evofarm invite")
	errForeignHost = errors.New("the farm does not answer to the host")
	errCrossOrigin = errors.New("the farm takes no writes from another site's page")
	errTooLarge    = errors.New("the request's body is too large")
	errBrokenBody  = errors.New("the request's body did not arrive")
	errNoRoute     = errors.New("the farm has no route")
	errWrongMethod = errors.New("wrong method")
	errUnhealthy   = errors.New("unhealthy")
)

// causes has the more specific first.
var causes = []struct {
	name   string
	status int
	errs   []error
}{
	{"unrecognised_file", http.StatusBadRequest, []error{problemfile.ErrUnrecognised, problemfile.ErrUnusable}},
	{"no_recording", http.StatusBadRequest, []error{problemfile.ErrNoRecording, problemfile.ErrUnusable}},
	{"recording", http.StatusBadRequest, []error{problemfile.ErrRecording}},
	{"unusable_file", http.StatusBadRequest, []error{problemfile.ErrUnusable}},
	{"no_answer", http.StatusUnprocessableEntity, []error{problemfile.ErrNoAnswer, games.ErrInvalid}},
	{"invalid_answer", http.StatusUnprocessableEntity, []error{games.ErrInvalid}},
	{"setting", http.StatusBadRequest, []error{api.ErrSetting}},
	{"revocation", http.StatusBadRequest, []error{api.ErrRevocation}},
	{"run", http.StatusBadRequest, []error{api.ErrRun}},
	{"query", http.StatusBadRequest, []error{api.ErrQuery}},
	{"unknown_problem", http.StatusNotFound, []error{api.ErrUnknownProblem}},
	{"unsolved", http.StatusNotFound, []error{api.ErrUnsolved}},
	{"unknown_answer", http.StatusNotFound, []error{api.ErrUnknownAnswer}},
	{"unknown_recording", http.StatusNotFound, []error{errUnknownRecording}},
	{"other_revision", http.StatusConflict, []error{api.ErrOtherRevision}},
	{"no_frames", http.StatusNotFound, []error{replay.ErrNoFrames}},
	{"no_picture", http.StatusNotFound, []error{problemfile.ErrNoPicture}},
	{"render_failed", http.StatusInternalServerError, []error{problemfile.ErrRenderFailed}},
	{"range", http.StatusBadRequest, []error{replay.ErrRange}},
	{"worker_token", http.StatusForbidden, []error{errWorkerToken, ErrRefused}},
	{"token", http.StatusUnauthorized, []error{ErrRefused}},
	{"host", http.StatusForbidden, []error{errForeignHost}},
	{"origin", http.StatusForbidden, []error{errCrossOrigin}},
	{"too_large", http.StatusRequestEntityTooLarge, []error{errTooLarge, problemfile.ErrUnusable}},
	{"broken_body", http.StatusBadRequest, []error{errBrokenBody}},
	{"no_route", http.StatusNotFound, []error{errNoRoute}},
	{"method", http.StatusMethodNotAllowed, []error{errWrongMethod}},
	{"unhealthy", http.StatusServiceUnavailable, []error{errUnhealthy}},
}

func failureOf(err error) (status int, body failure) {
	for _, cause := range causes {
		if errors.Is(err, cause.errs[0]) {
			return cause.status, failure{err.Error(), cause.name}
		}
	}
	return http.StatusInternalServerError, failure{Message: err.Error()}
}

func (f failure) Error() string { return f.Message }

func (f failure) Unwrap() []error {
	for _, cause := range causes {
		if cause.name == f.Cause {
			return cause.errs
		}
	}
	return nil
}
