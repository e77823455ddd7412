package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzFile holds that a file is either refused by name, or loads to settings
// that survive being written and loaded again.
func FuzzFile(f *testing.F) {
	for _, content := range samples {
		f.Add([]byte(content))
	}
	f.Add([]byte(withOverrides))
	f.Add([]byte("token: x\nnats: u:p@h:1\nproblems: [&a {match: a, job.steps: 1e3}, {<<: [*a]}]"))

	folder := f.TempDir()
	load := func(t *testing.T, name string, content []byte) (*Config, error) {
		t.Helper()
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(testSchema, Sources{File: path})
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for name := range samples {
			config, err := load(t, name, content)
			if err != nil {
				if !strings.HasPrefix(err.Error(), filepath.Join(folder, name)) {
					t.Errorf("the fault does not name its file: %v", err)
				}
				continue
			}
			again, err := load(t, "again.yaml", []byte(written(t, config.WriteCommented)))
			if err != nil {
				t.Fatalf("what was written for %s does not load: %v", name, err)
			}
			// Secrets are not written.
			again.Token = config.Token
			again.Farm = config.Farm
			again.Redis = config.Redis
			again.NATS = config.NATS
			wantSameSettings(t, again, config)
			wantEqual(t, "revision in JSON", writtenJSON(t, config).Revision, config.Revision())
		}
	})
}
