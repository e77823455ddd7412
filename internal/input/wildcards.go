package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

var errNoMatch = unusablef("no file matches this pattern")

// isPattern reports whether a path has * or ?, and is not the name of a file.
func isPattern(path string) bool {
	if !strings.ContainsAny(path, "*?") {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

// expand replaces each pattern with its matches, since cmd and PowerShell do not. A pattern with no match stays.
func expand(paths []string) (expanded []string) {
	for _, path := range paths {
		matches := glob(path)
		if len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func glob(path string) []string {
	if !isPattern(path) {
		return nil
	}
	path = filepath.Clean(path)
	// On Windows, a bracket is part of a name.
	matches, _ := filepath.Glob(strings.ReplaceAll(path, "[", "[[]")) // A broken pattern matches nothing.
	if i := slices.Index(matches, Stdin); i >= 0 {
		matches[i] = "." + string(filepath.Separator) + Stdin
	}
	return slices.DeleteFunc(matches, func(match string) bool { return findsHidden(path, match) })
}

// findsHidden reports whether a wildcard has matched what the walk of a folder would pass over, such as the data folder.
func findsHidden(path, match string) bool {
	for ; path != match && path != filepath.Dir(path); path, match = filepath.Dir(path), filepath.Dir(match) {
		wanted, found := filepath.Base(path), filepath.Base(match)
		hidden := strings.HasPrefix(found, ".") && !strings.HasPrefix(wanted, ".")
		isLeftover := leftover().MatchString(found) && !leftover().MatchString(wanted)
		if hidden || isLeftover || wanted != found && pattern.DesktopLitter().MatchString(found) {
			return true
		}
	}
	return false
}
