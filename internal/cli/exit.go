package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// A usageError is a fault in what the user asked for.
type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func exitCodeOf(err error) int {
	_, usage := errors.AsType[usageError](err)
	if usage || errors.Is(err, farm.ErrSettings) || errors.Is(err, problemfile.ErrUnusable) || errors.Is(err, api.ErrUnknownProblem) ||
		errors.Is(err, api.ErrSetting) || errors.Is(err, api.ErrRevocation) || errors.Is(err, api.ErrRun) {
		return exitUsage
	}
	return exitFailure
}

// fail prints an error and raises the exit code. The command may go on.
func (o *output) fail(err error) {
	o.exitCode = max(o.exitCode, exitCodeOf(err))
	o.printError(err)
}

// closing reports the error of a deferred Close.
func (o *output) closing(closer func() error) {
	if err := closer(); err != nil {
		o.fail(err)
	}
}

func (o *output) printError(err error) {
	text := strings.TrimSpace(err.Error())
	if o.jsonLog {
		o.log.Error(text)
		return
	}
	o.console.print(strings.Split("evofarm: "+text, "\n")...)
}
