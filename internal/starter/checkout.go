package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Module is evofarm's path as a Go module.
const Module = "github.com/evofarm/evofarm"

// A Checkout is a folder with evofarm's source. No module proxy has that, so a Go project needs one.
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
	module, _ := os.ReadFile(filepath.Join(absolute, "go.mod")) // One that cannot be read is not ours.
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

// moduleFiles repeats the checkout's requirements and sums, so that the project builds with no further step.
func moduleFiles(name string, checkout *Checkout) Project {
	files := Project{}
	folder, requirements := "./evofarm", "\ngo 1.26.0\n"
	if checkout != nil {
		folder, requirements, files["go.sum"] = filepath.ToSlash(checkout.Folder), checkout.requirements, checkout.sums
	}
	files["go.mod"] = fmt.Appendf(nil, "module example.com/%s\n\nrequire %s v0.0.0\n\n// README.md says how to change this.\nreplace %[2]s => %q\n%s",
		name, Module, folder, requirements)
	return files
}
