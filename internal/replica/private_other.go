//go:build !unix

package replica

import (
	"os"
	"path/filepath"
)

// isPrivate reports whether only this user can have written a replica's file.
// Windows has no mode bits, and makes the user's profile folder private.
func isPrivate(path string) bool {
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return false
	}
	within, err := filepath.Rel(home, absolute)
	return err == nil && filepath.IsLocal(within)
}
