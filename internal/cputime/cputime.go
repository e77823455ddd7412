// Package cputime reads how much processor time has been used.
package cputime

import (
	"runtime"
	"time"
)

// Of runs work and returns the processor time that its goroutine used.
func Of(work func()) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := thread()
	work()
	return thread() - before
}
