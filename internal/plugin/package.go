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
// apart from it, by hash.
type Package struct {
	Manifest Manifest
	// Files are in the order of their paths.
	Files []File
}

// A File is one file of a package.
type File struct {
	Path string
	// Hash is HashOf its content.
	Hash       string
	Size       int64
	Executable bool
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
