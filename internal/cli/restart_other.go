//go:build !unix

package cli

import "errors"

func restart() error {
	return errors.New("a process cannot replace itself on this system; start the worker again")
}
