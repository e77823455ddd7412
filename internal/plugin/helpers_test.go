package plugin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

// header is the four lines that any manifest with rules needs.
const header = "name: toy\ndirection: minimise\nproblems: \"*.toy\"\nanswer_ending: .out\n"

// A tree is files by their paths.
type tree map[string]string

func (files tree) write(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o755))
		succeed(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return folder
}

func (files tree) read(t *testing.T) (*Package, Contents) {
	t.Helper()
	p, contents, err := Read(files.write(t))
	succeed(t, err)
	return p, contents
}

func (files tree) install(t *testing.T, host *Host) *Installed {
	t.Helper()
	p, contents := files.read(t)
	installed, err := host.Install(t.Context(), p, contents)
	succeed(t, err)
	return installed
}

// game opens a package whose commands are shell scripts.
func (files tree) game(t *testing.T) games.Game {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "sh")
	}
	game, err := files.install(t, newHost(t, "")).Game(t.Context())
	succeed(t, err)
	return game
}

func newHost(t *testing.T, folder string) *Host {
	host := &Host{Folder: folder, AllowCommands: true}
	t.Cleanup(func() { succeed(t, host.Close()) })
	return host
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got %v, want a match for %s", err, pattern)
	}
}

func prints[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}
