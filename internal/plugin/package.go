// Package plugin runs users' games, solvers and bots, as WebAssembly or as processes.
package plugin

import (
	"context"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/digest"
)

// A Package is a manifest and the files that it names. File contents are sent separately, by hash. The json tags
// here and in the types below are also the names in the store, in messages and in backups, and must never change.
type Package struct {
	Manifest Manifest `json:"manifest"`
	// Files are in the order of their paths.
	Files []File `json:"files"`
}

// A File is one file of a package.
type File struct {
	Path string `json:"path"`
	// Hash is HashOf its content.
	Hash       string `json:"hash"`
	Size       int64  `json:"size"`
	Executable bool   `json:"executable"`
}

// HashOf is the SHA-256 of some content, in hexadecimal.
func HashOf(content []byte) string { return digest.Of(content) }

// Contents returns the content that has a hash.
type Contents func(ctx context.Context, hash string) ([]byte, error)

func (p *Package) file(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(p.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return p.Files[i], true
}
