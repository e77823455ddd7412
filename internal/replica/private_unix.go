//go:build unix

package replica

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// isPrivate reports whether only this user can have written a replica's file.
func isPrivate(path string) bool {
	folder := filepath.Dir(path)
	// Many systems give each user a group, and let it write to the folders that the user makes.
	data, err := os.Stat(filepath.Dir(folder))
	return err == nil && data.Mode()&0o002 == 0 && isOwn(folder) && isOwn(path)
}

func isOwn(path string) bool {
	const writableByOthers fs.FileMode = 0o022
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode()&writableByOthers == 0
}
