// Package portable makes file names that mean the same on Linux, macOS and Windows.
package portable

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/internal/text/pattern"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// windowsDevice matches the names that Windows will not give to a file, whatever its ending.
var windowsDevice = pattern.Lazy(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// MacFolder is where macOS puts files of its own in a zip.
const MacFolder = "__MACOSX"

// Name makes any text into the name of one plain, visible file.
func Name(name string) string {
	name = strings.Map(func(char rune) rune {
		if !unicode.IsGraphic(char) || char == unicode.ReplacementChar || strings.ContainsRune(`<>:"/\|?*`, char) {
			return '_'
		}
		return char
	}, name)
	if name == "" || strings.ContainsAny(name[:1], ". ") || name == MacFolder || windowsDevice().MatchString(name) {
		name = "_" + name
	}
	if strings.ContainsAny(name[len(name)-1:], ". ") {
		name += "_"
	}
	return name
}

// Paths hands out the paths of an archive. It stores each path in one letter case and Unicode
// form, since some file systems ignore both.
type Paths map[string]bool

// Claim returns a new path in a folder, as like the wanted one as every system
// allows. The folder is taken as it is, and may be empty.
func (p Paths) Claim(folder, stem, ending string) string {
	for count, mark := 1, ""; ; count, mark = count+1, fmt.Sprint("~", count+1) {
		claimed := path.Join(folder, Name(stem+mark+ending))
		// Windows compares in upper case, and macOS by folding.
		if key := norm.NFD.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(claimed)))); !p[key] {
			p[key] = true
			return claimed
		}
	}
}
