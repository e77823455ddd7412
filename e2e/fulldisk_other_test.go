//go:build unix && !linux

package e2e

import (
	"os"
	"testing"
)

const canFillDisk = false

func fillDisk(t *testing.T, _ *os.Process) (free func()) {
	t.Fatal("only Linux can limit another process")
	return nil
}
