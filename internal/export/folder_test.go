package export

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOpenClearsOnlyAbandonedDrafts(t *testing.T) {
	f := newFixture(t)
	check(t, os.Mkdir(f.pathOf(copiesFolder), folderPermissions))
	files := []struct {
		name  string
		age   time.Duration
		stays bool
	}{
		{".draft-" + rand.Text(), time.Hour, false},
		{filepath.Join(copiesFolder, ".draft-"+rand.Text()), time.Hour, false},
		{".draft-" + rand.Text(), 0, true},
		{".draft-notes", time.Hour, true},
	}
	for _, file := range files {
		f.write(file.name, "50")
		check(t, os.Chtimes(f.pathOf(file.name), time.Time{}, time.Now().Add(-file.age)))
	}
	_, err := Open(f.path, f.games, "--out")
	check(t, err)
	for _, file := range files {
		if stayed := f.read(file.name) != ""; stayed != file.stays {
			t.Errorf("%s, %s old: stayed is %t", file.name, file.age, stayed)
		}
	}
}

func TestANewerManifestNamesTheFlagOfItsFolder(t *testing.T) {
	f := newFixture(t)
	f.write(manifestFile, `{"format": 2}`)
	if _, err := Open(f.path, f.games, "--mirror"); err == nil || !strings.HasSuffix(err.Error(), "with --mirror") {
		t.Errorf("got %v", err)
	}
}
