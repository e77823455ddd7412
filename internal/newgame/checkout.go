package newgame

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Module is evofarm's path as a Go module.
const Module = "github.com/evofarm/evofarm"

// A Checkout is a folder with evofarm's source.
type Checkout struct {
	Folder string
	// requirements is its go.mod after the module line.
	requirements string
	sums         []byte
}

// OpenCheckout reads the checkout in a folder.
func OpenCheckout(folder string) (*Checkout, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	module, _ := os.ReadFile(filepath.Join(absolute, "go.mod")) // An unreadable go.mod fails the check below.
	requirements, isOurs := strings.CutPrefix(strings.ReplaceAll(string(module), "\r", ""), "module "+Module+"\n")
	if !isOurs {
		return nil, fmt.Errorf("%s is not a checkout of evofarm; name the folder that has its go.mod", folder)
	}
	sums, err := os.ReadFile(filepath.Join(absolute, "go.sum"))
	if err != nil {
		return nil, err
	}
	return &Checkout{absolute, requirements, sums}, nil
}

// FindCheckout looks around the working folder, and then where this program was
// built, which may be the module cache. It returns nil if neither has one.
func FindCheckout() *Checkout {
	here, _ := os.Getwd()
	_, thisFile, _, _ := runtime.Caller(0)
	for _, folder := range []string{here, filepath.Dir(thisFile)} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if checkout, err := OpenCheckout(folder); err == nil {
				return checkout
			}
		}
	}
	return nil
}

// A Source is where a Go project takes evofarm from.
type Source struct {
	// Checkout, unless it is nil, replaces the published module.
	Checkout *Checkout
	// Version is this program's, which the go command can fetch if it is a published one.
	Version string
}

// moduleFiles repeats a checkout's requirements and sums, so that the project builds with no further step.
func (s Source) moduleFiles(name string) Project {
	module := fmt.Appendf(nil, "module example.com/%s\n", name)
	if c := s.Checkout; c != nil {
		return Project{"go.sum": c.sums, "go.mod": fmt.Appendf(module, "\nrequire %s v0.0.0\n\n// README.md says how to change this.\nreplace %[1]s => %q\n%s",
			Module, filepath.ToSlash(c.Folder), c.requirements)}
	}
	module = append(module, "\ngo 1.26.0\n"...)
	// For "(devel)" and "v1.2.3+dirty", go mod tidy takes the latest.
	if strings.HasPrefix(s.Version, "v") && !strings.Contains(s.Version, "+") {
		module = fmt.Appendf(module, "\nrequire %s %s\n", Module, s.Version)
	}
	return Project{"go.mod": module}
}
