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
	// OutOfMemory and TooManyProcesses name the limit for which the program was killed.
	OutOfMemory, TooManyProcesses bool
	// Forced is set if Stop had to kill the program or its forks.
	Forced bool
	// CPU includes that of its forks.
	CPU time.Duration
	// Stderr is the end of its standard error, as text with no control characters but tabs and newlines.
	Stderr string
	// StderrMidLine means that the first line of Stderr may have lost its start.
	StderrMidLine bool
}

// Success reports whether the program ended by itself with code 0.
func (e Exit) Success() bool { return e.Code == 0 && !e.OutOfMemory && !e.TooManyProcesses }

func (e Exit) String() string {
	switch {
	case e.OutOfMemory:
		return "killed for exceeding its memory"
	case e.TooManyProcesses:
		return fmt.Sprintf("killed for having over %d processes", maxProcesses)
	case e.Signal != "":
		return "killed by " + e.Signal
	}
	return fmt.Sprintf("exit code %d", e.Code)
}
