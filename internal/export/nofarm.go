package export

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// listedFiles names the answers that a folder's manifest lists.
func listedFiles(path string) ([]string, error) {
	listed, err := (&Folder{path: path}).readManifest()
	if errors.Is(err, errDamaged) {
		err = nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(listed.Answers)), func(name string) bool { return !filepath.IsLocal(name) }), err
}

// CopyMissing gives a folder the answers of another for which it has no file.
// It is for when there is no farm to judge which of two files is the better.
func CopyMissing(from, to string) (copied int, err error) {
	names, err := listedFiles(from)
	if err != nil {
		return 0, err
	}
	for _, name := range names {
		target := filepath.Join(to, name)
		data, err := readRegular(filepath.Join(from, name))
		if _, absent := os.Lstat(target); err != nil || !errors.Is(absent, fs.ErrNotExist) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), folderPermissions); err != nil {
			return copied, err
		}
		if err := atomicfile.Write(target, data, filePermissions); err != nil {
			return copied, err
		}
		copied++
	}
	return copied, nil
}

// SetAside moves a folder's answers and manifest among the replaced files, if they came from one of some farms.
func SetAside(path string, farms []string) error {
	listed, _ := (&Folder{path: path}).readManifest() // Whoever opens the folder is told of an error.
	var name string
	for _, answer := range listed.Answers {
		if slices.Contains(farms, answer.Farm) {
			name = "farm-" + answer.Farm + "-" + time.Now().Format("20060102-150405")
		}
	}
	if name == "" {
		return nil
	}
	names, err := listedFiles(path)
	if err != nil {
		return err
	}
	for _, file := range append(names, manifestFile) {
		target := filepath.Join(path, copiesFolder, name, file)
		if err := os.MkdirAll(filepath.Dir(target), folderPermissions); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(path, file), target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
