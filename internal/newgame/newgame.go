// Package newgame writes small working projects, from which users make games of their own.
package newgame

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A template's files go to the project as they are, but for the game's name,
// and for the ending .tmpl, which hides a file from our own tools.
//
//go:embed all:templates
var templates embed.FS

const (
	placeholderName = "mygame"
	// common is the folder whose files every project gets.
	common = "common"
)

// Languages are those that have a template.
func Languages() (languages []string) {
	folders, _ := templates.ReadDir("templates") // It is compiled in.
	for _, folder := range folders {
		if folder.Name() != common {
			languages = append(languages, folder.Name())
		}
	}
	return languages
}

// ErrExists marks a project that would replace a file.
var ErrExists = errors.New("it exists, and is never overwritten")

// A Project is the content of its files, by paths with forward slashes.
type Project map[string][]byte

// New fills in a language's template. Only Go needs the source.
func New(name, language string, source Source) (Project, error) {
	if !slices.Contains(Languages(), language) {
		return nil, fmt.Errorf("there is no template for %q; choose from %s", language, strings.Join(Languages(), ", "))
	}
	project := Project{}
	for _, folder := range []string{"templates/" + common, "templates/" + language} {
		err := fs.WalkDir(templates, folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := templates.ReadFile(path)
			path = strings.TrimSuffix(strings.TrimPrefix(path, folder+"/"), ".tmpl")
			project[strings.ReplaceAll(path, placeholderName, name)] = bytes.ReplaceAll(content, []byte(placeholderName), []byte(name))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if language == "go" {
		maps.Copy(project, source.moduleFiles(name))
	}
	return project, nil
}

// Paths lists the files in order.
func (p Project) Paths() []string { return slices.Sorted(maps.Keys(p)) }

// Write puts the project in a folder, which may hold other files. If any of the project's files exists already,
// Write writes nothing.
func (p Project) Write(folder string) error {
	place := func(path string) string { return filepath.Join(folder, filepath.FromSlash(path)) }
	for _, path := range p.Paths() {
		if _, err := os.Lstat(place(path)); err == nil {
			return fmt.Errorf("%s: %w; choose another folder", place(path), ErrExists)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, path := range p.Paths() {
		if err := create(place(path), p[path]); err != nil {
			return err
		}
	}
	return nil
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
