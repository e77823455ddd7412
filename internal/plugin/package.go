// Package plugin runs users' games, solvers and bots, as WebAssembly or as processes.
package plugin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// A Package is a manifest and the files that it names. Their contents travel
// apart from it, by hash. The JSON names in it are also those of the store, of
// messages and of backups.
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

// HashOf names some content.
func HashOf(content []byte) string {
	digest := sha256.Sum256(content)
	return hex.EncodeToString(digest[:])
}

// Contents returns the content that has a hash.
type Contents func(ctx context.Context, hash string) ([]byte, error)

func (p *Package) file(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(p.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return p.Files[i], true
}
