package process

import (
	"os"
	"runtime"
)

// Self is the path that starts this program again: on Linux, this very binary,
// even after an upgrade has replaced its file.
func Self() (string, error) {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil && runtime.GOOS == "linux" {
		return self, nil
	}
	return os.Executable()
}
