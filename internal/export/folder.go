// Package export keeps a folder of answer files up to date with a farm,
// and the farm with the folder's better files. It never lowers a file's score
// under one revision, and loses nothing that anyone else put there.
package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

const (
	// copiesFolder holds the files that were replaced or removed.
	copiesFolder = ".evofarm-replaced"

	// A newer temporary file may belong to another command that is writing to the folder.
	abandonedAfter = time.Minute

	filePermissions = 0o644
	// Under Docker Compose, the host's user deletes the files as a member of the folder's group.
	folderPermissions = 0o775
)

// A Folder is where answers are written.
type Folder struct {
	path  string
	games problemfile.Catalogue
	flag  string
}

// Open makes the folder if need be, and checks that a Pull could write to it.
// It removes the temporary files of pulls that were killed. flag is the one that named the folder.
func Open(path string, all problemfile.Catalogue, flag string) (*Folder, error) {
	f := &Folder{path: path, games: all, flag: flag}
	if err := f.probe(); err != nil {
		return nil, problemfile.Unusable(path, fmt.Errorf("cannot write answers there (%w); choose another folder with %s", err, flag))
	}
	listed, err := f.readManifest()
	if err != nil && !errors.Is(err, errDamaged) {
		return nil, err
	}
	folders := map[string]bool{path: true, f.pathOf(copiesFolder): true}
	for name := range listed.Answers {
		if filepath.IsLocal(name) {
			folders[filepath.Dir(f.pathOf(name))] = true
		}
	}
	for folder := range folders {
		_ = atomicfile.RemoveDrafts(folder, abandonedAfter) // A temporary file that stays does no harm.
	}
	return f, nil
}

func (f *Folder) probe() error {
	if err := os.MkdirAll(f.path, folderPermissions); err != nil {
		return err
	}
	probe, err := os.CreateTemp(f.path, ".probe-")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), robustio.RemoveAll(probe.Name()))
}

func (f *Folder) pathOf(name string) string { return filepath.Join(f.path, name) }

// checkName refuses a file name that is not plainly that of the problem's
// answer, since it may come from another machine.
func (f *Folder) checkName(name string, problem api.ProblemStatus) error {
	if !pattern.Word().MatchString(problem.Game) {
		return fmt.Errorf("the farm calls its game %q, which is not a safe name for a folder", problem.Game)
	}
	ending, fits := strings.CutPrefix(name, problem.Name)
	if game, err := f.games.Game(problem.Game); err == nil {
		fits = fits && ending == game.Info().AnswerEnding
	} else {
		fits = fits && ending != "" && !strings.HasPrefix(name, ".")
	}
	reserved := strings.EqualFold(name, manifestFile) || strings.EqualFold(name, copiesFolder)
	if !fits || reserved || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the farm calls its answer %q, which is not a safe name for it", name)
	}
	return nil
}

// keepCopy saves an answer among the copies, and returns the copy's path.
func (f *Folder) keepCopy(baseName string, data []byte) (string, error) {
	if err := os.MkdirAll(f.pathOf(copiesFolder), folderPermissions); err != nil {
		return "", err
	}
	path := filepath.Join(f.path, copiesFolder, digest.Of(data)[:12]+"-"+baseName)
	return path, atomicfile.Write(path, data, filePermissions)
}

// readRegular neither waits on a pipe nor fills memory with a huge file.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, problemfile.Unusable(path, errors.New("not a regular file; move it away"))
	}
	if err := problemfile.CheckSize(path, info.Size()); err != nil {
		return nil, err
	}
	return robustio.ReadFile(path)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
