package lifter

import (
	"bytes"
	"path"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Recognise goes by the file's name where that is telling, else by its content.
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

// looksLikeGrid forgives a few stray characters and one missing landmark, so
// that a broken map gets an error message and is not passed over.
func looksLikeGrid(text []byte) bool {
	var terrain, letters, strays int
	for _, char := range text {
		switch c := cell(char); {
		case c == empty || char == '\n':
		case !c.isValid():
			strays++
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
	// Most commands are cells too, so a route is told apart by its lack of ground.
	return landmarks >= 2 && bytes.ContainsAny(text, `#.\`) && terrain >= letters && 10*strays <= terrain
}
