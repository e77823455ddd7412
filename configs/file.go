package configs

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/bounded"
	"github.com/evofarm/evofarm/internal/text/textcheck"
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

func (f file) parse() (*yaml.Node, *textcheck.Fault) {
	text := games.PlainText(f.data)
	if fault := textcheck.Printable(text); fault != nil {
		return nil, fault
	}
	switch f.ending {
	case ".toml":
		return parseTOML(text)
	case ".json":
		return parseJSON(text)
	}
	return parseYAML(text)
}

// place names a line of the file, or the whole of it if the line is 0.
func (f file) place(line int) string {
	if line == 0 {
		return f.name
	}
	return fmt.Sprintf("%s:%d", f.name, line)
}
