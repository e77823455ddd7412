package cputime

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

func process() time.Duration { return read("GetProcessTimes", windows.CurrentProcess()) }

func thread() time.Duration { return read("GetThreadTimes", windows.CurrentThread()) }

func read(function string, handle windows.Handle) time.Duration {
	const tick = 100 * time.Nanosecond
	var created, ended, kernel, user int64
	// It fails only for a handle that is not valid.
	_, _, _ = kernel32.NewProc(function).Call(uintptr(handle),
		uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&ended)),
		uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))
	return time.Duration(kernel+user) * tick
}
