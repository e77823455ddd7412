package backup

import (
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/catalogue"
)

// These bound the memory that an archive can ask for, in bytes once unpacked.
// The writer keeps to them too, so that whatever it writes can be read.
const (
	// largestProblem is for all the files in a problem's folder together.
	largestProblem = 1 << 30
	// largestFile is for a problem file or an answer.
	largestFile = catalogue.LargestFile
	// largestList is for the manifest, a problem's description or a ledger.
	largestList = 16 << 20
	// largestChecksums has room for over a million files.
	largestChecksums = 256 << 20
)

var errTooLarge = errors.New("larger than the limit")

func checkSize(name string, size, limit uint64) error {
	if size > limit {
		return fmt.Errorf("%s is %w of %d MB", name, errTooLarge, limit>>20)
	}
	return nil
}

// An allowance is the room in a problem's folder.
type allowance struct {
	folder      string
	used, limit uint64
}

// spend makes room for a file in the problem's folder, which has a limit of its own.
func (a *allowance) spend(path string, size, limit uint64) error {
	if err := checkSize(a.folder+"/"+path, size, limit); err != nil {
		return err
	}
	if err := checkSize(a.folder, a.used+size, a.limit); err != nil {
		return err
	}
	a.used += size
	return nil
}
