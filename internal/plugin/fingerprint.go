package plugin

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
)

// Hash names the whole package.
func (p *Package) Hash() string {
	m := p.Manifest
	f := p.rules()
	f.texts("name", m.Name)
	f.texts("problems", m.Problems...)
	if m.RawPoints {
		f.texts("points", "raw")
	}
	if m.Module != nil {
		f.number("module time", int64(m.Module.Time))
	}
	for role, command := range m.gameCommands {
		f.texts(role.name+" platform", command.Platform)
		f.number(role.name+" time", int64(command.Time))
	}
	if m.Render != nil {
		f.texts("render", m.Render.Args...)
		f.files("render files", p, m.Render.Files...)
		f.number("render megabytes", int64(m.Render.Megabytes))
	}
	for _, solver := range m.Solvers {
		f.texts("solver", solver.Name)
		f.texts("arguments", solver.Args...)
		f.files("files", p, solver.Files...)
		f.texts("platform", solver.Platform)
		f.number("time", int64(solver.Time))
		f.number("grace", int64(solver.Grace))
		f.number("megabytes", int64(solver.Megabytes))
		f.number("threads", int64(solver.Threads))
		f.parameters(solver)
	}
	for _, file := range p.Files {
		f.texts("file", file.Path, file.Hash, strconv.FormatInt(file.Size, 10), strconv.FormatBool(file.Executable))
	}
	return HashOf(f)
}

// Rules is the game's rules version: a hash of all that can change a score. Going back to earlier rules gives the
// earlier version.
func (p *Package) Rules() int {
	digest := sha256.Sum256(p.rules())
	// A browser's numbers hold 53 bits.
	return int(binary.BigEndian.Uint64(digest[:]) >> 16)
}

// rules leaves out time limits, since a judge that times out gives no verdict. It includes memory limits, since a
// judge that is short of memory may give a wrong verdict.
func (p *Package) rules() fingerprint {
	m := p.Manifest
	var f fingerprint
	f.number("direction", int64(m.Direction))
	f.number("decimals", int64(m.Decimals))
	f.texts("answer ending", m.AnswerEnding)
	f.files("assets", p, m.Assets...)
	if m.Module != nil {
		f.files("module", p, m.Module.File)
		f.number("module megabytes", int64(m.Module.Megabytes))
	}
	for role, command := range m.ruleCommands {
		f.texts(role.name, command.Args...)
		f.files(role.name+" files", p, command.Files...)
		f.number(role.name+" megabytes", int64(command.Megabytes))
	}
	f.number("combine", int64(m.Combine))
	if m.Unsolved != nil {
		f.texts("unsolved", strconv.FormatInt(*m.Unsolved, 10))
	}
	if m.ScorePattern != "" {
		f.texts("score pattern", m.ScorePattern)
	}
	if m.ZeroIsValid {
		f.texts("zero is valid", "true")
	}
	return f
}

// Build names one version of a solver: its arguments, its parameters and the files that it sees.
func (p *Package) Build(solver Solver) string {
	var f fingerprint
	f.texts("arguments", solver.Args...)
	f.files("files", p, solver.Files...)
	f.files("assets", p, p.Manifest.Assets...)
	f.parameters(solver)
	return HashOf(f)[:12]
}

// A fingerprint is the text that is hashed. Stored revisions depend on it, so its labels and their order never
// change. A zero or an empty list adds no text, so a later release can add a field.
type fingerprint []byte

func (f *fingerprint) texts(label string, texts ...string) {
	for _, text := range texts {
		*f = fmt.Appendf(*f, "%s %d:%s\n", label, len(text), text)
	}
}

func (f *fingerprint) number(label string, number int64) {
	if number != 0 {
		f.texts(label, strconv.FormatInt(number, 10))
	}
}

func (f *fingerprint) files(label string, p *Package, paths ...string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		file, _ := p.file(path)
		f.texts(label, path, file.Hash)
	}
}

func (f *fingerprint) parameters(solver Solver) {
	for _, p := range solver.Parameters {
		f.texts("parameter", p.Name, string(p.Kind), fmt.Sprint(p.Default, p.Min, p.Max, p.Log))
		f.texts("choices", p.Choices...)
	}
}
