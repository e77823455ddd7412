//go:build unix

package cli

import (
	"os"
	"syscall"
)

// restart replaces the process by a fresh one with the same command line. It returns only if it cannot.
func restart() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, os.Environ())
}
