package e2e

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

const canFillDisk = true

// fillDisk makes every write of a process to a file fail, until free is called.
// Unlike a small file system, a limit on the size of files needs no root.
func fillDisk(t *testing.T, process *os.Process) (free func()) {
	var before unix.Rlimit
	check(t, unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, nil, &before))
	check(t, unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: before.Max}, nil))
	return func() { check(t, unix.Prlimit(process.Pid, unix.RLIMIT_FSIZE, &before, nil)) }
}
