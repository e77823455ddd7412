package backup

import (
	"strings"

	"github.com/evofarm/evofarm/internal/files/portable"
)

const (
	// longestFolder keeps the usual path within the 260 characters of Windows.
	longestFolder = 60
	// longestStem and longestEnding keep a file's name within 255 bytes.
	longestStem, longestEnding = 200, 40
)

// paths hands out the paths of an archive, with no name too long.
type paths portable.Paths

func (p paths) folder(parent, name string) string {
	return portable.Paths(p).Claim(parent, cut(name, longestFolder), "")
}

func (p paths) file(parent, stem, ending string) string {
	return portable.Paths(p).Claim(parent, cut(stem, longestStem), cut(ending, longestEnding))
}

// cut shortens text to some bytes, between characters.
func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "")
}
