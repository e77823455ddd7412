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
		errors.Is(err, api.ErrSetting) || errors.Is(err, api.ErrRevocation) {
		return exitUsage
	}
	return exitFailure
}

// fail reports an error and makes the exit code tell of it. The command may go on.
func (a *app) fail(err error) {
	a.exitCode = max(a.exitCode, exitCodeOf(err))
	a.printError(err)
}

// closing reports the error of a deferred Close.
func (a *app) closing(closer func() error) {
	if err := closer(); err != nil {
		a.fail(err)
	}
}

func (a *app) printError(err error) {
	text := strings.TrimSpace(err.Error())
	if a.logMode.json {
		a.log.Error(text)
		return
	}
	a.console.print(strings.Split("evofarm: "+text, "\n")...)
}
