// Package plugin runs users' games, solvers and bots, as WebAssembly or as processes.
package plugin

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/evofarm/evofarm/internal/codec"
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

// fingerprints is what hashes are taken of. Stored revisions depend on it.
var fingerprints = codec.Format{Name: "fingerprint", Version: 1}

// Hash names the whole package.
func (p *Package) Hash() string { return HashOf(codec.Encode(fingerprints, p)) }

// Rules is the game's rules version. It follows from all that can change a
// score, so going back to earlier rules brings their version back too.
func (p *Package) Rules() int {
	m := p.Manifest
	rules := Package{Manifest: Manifest{Direction: m.Direction, Decimals: m.Decimals}}
	paths := slices.Clone(m.Assets)
	if m.Module != nil {
		paths = append(paths, m.Module.File)
	}
	arguments := func(command *Command) *Command {
		if command == nil {
			return nil
		}
		paths = append(paths, command.Files...)
		return &Command{Args: command.Args}
	}
	rules.Manifest.Judge, rules.Manifest.Split, rules.Manifest.Join = arguments(m.Judge), arguments(m.Split), arguments(m.Join)
	rules.Files = p.filesAmong(paths)
	digest := sha256.Sum256(codec.Encode(fingerprints, rules))
	// A browser's numbers hold 53 bits.
	return int(binary.BigEndian.Uint64(digest[:]) >> 16)
}

// Build names one version of a solver: its arguments and its own files.
func (p *Package) Build(solver Solver) string {
	build := Package{Manifest: Manifest{Solvers: []Solver{{Command: Command{Args: solver.Args}}}}, Files: p.filesAmong(solver.Files)}
	return build.Hash()[:12]
}

func (p *Package) filesAmong(paths []string) []File {
	return slices.DeleteFunc(slices.Clone(p.Files), func(f File) bool { return !slices.Contains(paths, f.Path) })
}
