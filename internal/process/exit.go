package process

import (
	"fmt"
	"time"
)

// An Exit says how a program ended.
type Exit struct {
	// Code is -1 if a signal ended it.
	Code int
	// Signal is a name such as SIGSEGV, or empty.
	Signal string
	// OutOfMemory and TooManyProcesses tell that it was killed for that.
	OutOfMemory, TooManyProcesses bool
	// Forced tells that Stop had to kill it or its forks.
	Forced bool
	// CPU includes that of its forks.
	CPU time.Duration
	// Stderr is the end of its standard error, as text with no control characters but tabs and newlines.
	Stderr string
}

// Success reports whether the program ended by itself with code 0.
func (e Exit) Success() bool { return e.Code == 0 && !e.OutOfMemory && !e.TooManyProcesses }

func (e Exit) String() string {
	switch {
	case e.OutOfMemory:
		return "killed for exceeding its memory"
	case e.TooManyProcesses:
		return fmt.Sprintf("killed for having over %d processes", mostProcesses)
	case e.Signal != "":
		return "killed by " + e.Signal
	}
	return fmt.Sprintf("exit code %d", e.Code)
}
