//go:build unix

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

func process() time.Duration { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

func thread() time.Duration { return read(unix.CLOCK_THREAD_CPUTIME_ID) }

func read(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // It fails only for a clock that does not exist.
	return time.Duration(now.Nano())
}
