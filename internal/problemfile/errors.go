package problemfile

import (
	"errors"
	"fmt"
)

// LargestFile is the most bytes that a problem or answer file may have.
const LargestFile = 64 << 20

var (
	// ErrUnusable marks a file that cannot be used. It adds nothing to an
	// error's text, which gives the file's name and the cause.
	ErrUnusable = errors.New("unusable file")
	// ErrUnrecognised marks the unusable files that no game claims.
	ErrUnrecognised = errors.New("not a problem of any known game")
	// ErrPanic marks a panic in a game's code.
	ErrPanic = errors.New("the game panicked")
)

type unusable struct{ error }

func (unusable) Is(target error) bool { return target == ErrUnusable }
func (u unusable) Unwrap() error      { return u.error }

// Unusable returns an ErrUnusable for the named file.
func Unusable(fileName string, cause error) error {
	return unusable{fmt.Errorf("%s: %w", fileName, cause)}
}

// CheckSize refuses a file of more than LargestFile bytes.
func CheckSize(fileName string, size int64) error {
	if size > LargestFile {
		return Unusable(fileName, fmt.Errorf("larger than the limit of %d MB", LargestFile>>20))
	}
	return nil
}

// Contain turns a game's panic into an error, so that one faulty game cannot
// stop a farm. It must be deferred.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", ErrPanic, cause)
	}
}
