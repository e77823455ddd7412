// Package cputime reads how much processor time has been used.
package cputime

import (
	"runtime"
	"sync/atomic"
	"time"
)

var charged atomic.Int64

// Process is the processor time of all this process's threads, and of the programs that package
// process has started. It may lack the last half second of a running program.
func Process() time.Duration { return process() + time.Duration(charged.Load()) }

// Charge adds the processor time that a child has used on this process's behalf.
func Charge(used time.Duration) { charged.Add(int64(used)) }

// Of runs work and returns the processor time that its goroutine used.
func Of(work func()) time.Duration {
	read, stop := Stopwatch()
	defer stop()
	work()
	return read()
}

// Stopwatch counts the processor time of the calling goroutine, which alone may read it, and must stop it.
func Stopwatch() (read func() time.Duration, stop func()) {
	runtime.LockOSThread()
	before := thread()
	return func() time.Duration { return thread() - before }, runtime.UnlockOSThread
}
