package backup

import (
	"strings"

	"github.com/evofarm/evofarm/internal/files/portable"
)

const (
	// maxFolderLength keeps the usual path within the 260 characters of Windows.
	maxFolderLength = 60
	// maxStemLength and maxEndingLength keep a file's name within 255 bytes.
	maxStemLength, maxEndingLength = 200, 40
)

// paths hands out the paths of an archive, with no name too long.
type paths portable.Paths

func (p paths) folder(parent, name string) string {
	return portable.Paths(p).Claim(parent, cut(name, maxFolderLength), "")
}

func (p paths) file(parent, stem, ending string) string {
	return portable.Paths(p).Claim(parent, cut(stem, maxStemLength), cut(ending, maxEndingLength))
}

// cut shortens text to some bytes, between characters.
func cut(text string, maxLength int) string {
	if len(text) <= maxLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxLength], "")
}
