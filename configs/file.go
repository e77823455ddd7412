package configs

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/bounded"
)

// LargestFile is the most bytes that a config file may have.
const LargestFile = 1 << 20

//go:embed presets/*.yaml
var presets embed.FS

// A file is a config file or a preset, not yet parsed.
type file struct {
	// name is how messages refer to it.
	name   string
	ending string
	preset bool
	data   []byte
}

// openFile reads the file at a path or, if there is none, the preset of that name.
func openFile(name string) (file, error) {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		if data, missing := presets.ReadFile("presets/" + name + ".yaml"); missing == nil {
			return file{name: "preset " + name, preset: true, data: data}, nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file{}, fmt.Errorf("no such config file; give a path or a preset (%s)", strings.Join(presetNames(), ", "))
	case err == nil && info.IsDir():
		return file{}, errors.New("is a folder; name the config file inside it")
	}
	data, err := bounded.ReadFile(name, LargestFile)
	if errors.Is(err, bounded.ErrTooLarge) {
		return file{}, errors.New("is larger than 1 MB, the limit for a config file; check that it is the right file")
	}
	if err != nil {
		return file{}, fmt.Errorf("cannot be read: %w", err)
	}
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".txt")) // Notepad adds that.
	return file{name: name, ending: ending, data: data}, nil
}

func presetNames() []string {
	entries, _ := presets.ReadDir("presets") // The compiler has checked that it exists.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

func (f file) parse() (*node, error) {
	text := games.PlainText(f.data)
	if offset := firstNonText(text); offset >= 0 {
		return nil, &syntaxError{lineAt(text, offset), "a byte that is not text", "save the file as UTF-8"}
	}
	switch f.ending {
	case ".toml":
		return parseTOML(text)
	case ".json":
		return parseJSON(text)
	}
	return parseYAML(text)
}

// firstNonText finds broken UTF-8 or a control character, which the parsers
// would report without a line or replace in silence. It gives -1 if there is none.
func firstNonText(text []byte) int {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return offset
		}
		offset += size
	}
	return -1
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, offset)], []byte("\n"))
}

// place names a line of the file, or the whole of it if the line is 0.
func (f file) place(line int) string {
	if line == 0 {
		return f.name
	}
	return fmt.Sprintf("%s:%d", f.name, line)
}
