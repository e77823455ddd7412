package testenv

import (
	"log"
	"os"
	"testing"
)

// RunWithOwnState runs a package's tests with a state folder of their own, so
// that the farms which they start write nothing in the user's home.
func RunWithOwnState(m *testing.M) (exitCode int) {
	folder, err := os.MkdirTemp("", "evofarm-state-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		err = os.Setenv("XDG_STATE_HOME", folder)
	}
	if err != nil {
		log.Print(err)
		return 1
	}
	return m.Run()
}
