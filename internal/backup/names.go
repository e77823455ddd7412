package backup

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/internal/pattern"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	// longestFolder keeps the usual path within the 260 characters of Windows.
	longestFolder = 60
	// longestStem and longestEnding keep a file's name within 255 bytes.
	longestStem, longestEnding = 200, 40
)

// paths hands out the paths of an archive. It remembers them in the form in which
// the least fussy file system would compare them.
type paths map[string]bool

func (p paths) folder(parent, name string) string {
	return p.claim(parent, cut(name, longestFolder), "")
}

func (p paths) file(parent, stem, ending string) string {
	return p.claim(parent, cut(stem, longestStem), cut(ending, longestEnding))
}

// claim returns a new path in parent, as like the wanted one as every system allows.
func (p paths) claim(parent, stem, ending string) string {
	for count, mark := 1, ""; ; count, mark = count+1, fmt.Sprint("~", count+1) {
		path := parent + "/" + portable(stem+mark+ending)
		// Windows compares in upper case, and macOS by folding.
		if key := norm.NFD.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(path)))); !p[key] {
			p[key] = true
			return path
		}
	}
}

// portable makes a name into one visible file's, on Linux, macOS and Windows.
func portable(name string) string {
	name = strings.Map(func(char rune) rune {
		if !unicode.IsGraphic(char) || char == unicode.ReplacementChar || strings.ContainsRune(`<>:"/\|?*`, char) {
			return '_'
		}
		return char
	}, name)
	if name == "" || strings.ContainsAny(name[:1], ". ") || name == macFolder || pattern.WindowsDevice().MatchString(name) {
		name = "_" + name
	}
	if strings.ContainsAny(name[len(name)-1:], ". ") {
		name += "_"
	}
	return name
}

// cut shortens text to some bytes, between characters.
func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "")
}
