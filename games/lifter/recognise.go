package lifter

import (
	"bytes"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Recognise decides by the file's extension if that is a known one, and otherwise by
// the content.
func (game) Recognise(file games.File) bool {
	name := strings.TrimSuffix(strings.ToLower(file.Name), ".txt")
	switch path.Ext(name) {
	case ".map":
		return true
	case ".route", ".md", ".json", ".yaml", ".yml":
		return false
	}
	grid, _ := splitMap(file.Data)
	return name != "readme" && looksLikeGrid(grid.text)
}

// looksLikeGrid accepts a few invalid characters, and the lack of one of robot, lift
// and lambda. So a broken map gets an error message, and is not silently skipped.
func looksLikeGrid(text []byte) bool {
	var terrain, letters, invalid int
	for _, char := range text {
		switch c := cell(char); {
		case c == empty || char == '\n':
		case !c.isValid():
			invalid++
		case 'A' <= c && c <= 'Z' && c != beard, c.isTarget():
			letters++
		default:
			terrain++
		}
	}
	landmarks := 0
	for _, landmark := range []cell{robot, lift, lambda} {
		if bytes.IndexByte(text, byte(landmark)) >= 0 {
			landmarks++
		}
	}
	// Most command letters are also cells, so require a wall, earth or a lambda: a route
	// has none.
	return landmarks >= 2 && bytes.ContainsAny(text, `#.\`) && terrain >= letters && 10*invalid <= terrain
}
