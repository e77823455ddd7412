package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
)

const (
	maxManifestBytes = 64 << 10

	defaultRulesTime        = time.Minute
	defaultRenderTime       = 10 * time.Second
	defaultSolverTime       = 10 * time.Second
	defaultGrace            = 5 * time.Second
	defaultCommandMegabytes = 2048
)

// Read reads the package in a folder, which may also be named by its manifest.
// The contents are those of this moment, whatever happens to the files later.
func Read(folder string) (*Package, Contents, error) {
	folder = folderOf(folder)
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w; name a folder that has a %s", folder, withoutPath(err), ManifestName)
	}
	defer func() { _ = root.Close() }() // Nothing was written.

	from := &source{folder: root.FS(), files: map[string]File{}, contents: map[string][]byte{}}
	p, err := from.readPackage()
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filepath.Join(folder, ManifestName), err)
	}
	return p, from.content, nil
}

func folderOf(folderOrManifest string) string {
	if filepath.Base(folderOrManifest) == ManifestName {
		return filepath.Dir(folderOrManifest)
	}
	return folderOrManifest
}

func (s *source) readPackage() (*Package, error) {
	data, _, err := readRegular(s.folder, ManifestName, maxManifestBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if alike, _ := fs.Glob(s.folder, "[Gg][Aa][Mm][Ee].[Yy]*"); len(alike) > 0 {
			return nil, fmt.Errorf("there is no such file; rename %s to that", alike[0])
		}
		return nil, errors.New("there is no such file; `evofarm new` writes an example")
	case errors.Is(err, errTooLarge):
		return nil, fmt.Errorf("%w of %d KB; move long texts into files", err, maxManifestBytes>>10)
	case err != nil:
		return nil, withoutPath(err)
	}
	top, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	p := &Package{Manifest: s.manifest(top)}
	err = top.first
	if err == nil {
		for _, path := range p.Manifest.paths() {
			p.Files = append(p.Files, s.files[path])
		}
		err = cmp.Or(p.Manifest.checkPlaceholders(), p.Check())
	}
	return p, top.locate(err)
}

func (s *source) manifest(top value) Manifest {
	var m Manifest
	var unsolved *value
	top.section(readers{
		"name": func(v value) { m.Name = v.text() },
		"direction": func(v value) {
			m.Direction = oneOf(v, map[string]games.Direction{
				"maximise": games.Maximise, "maximize": games.Maximise, "max": games.Maximise,
				"minimise": games.Minimise, "minimize": games.Minimise, "min": games.Minimise,
			}, "maximise or minimise")
		},
		"decimals":      func(v value) { m.Decimals = v.integer() },
		"problems":      func(v value) { m.Problems = v.texts() },
		"answer_ending": func(v value) { m.AnswerEnding = v.text() },
		"assets":        func(v value) { m.Assets = s.includeList(v) },
		"module":        func(v value) { m.Module = s.module(v) },
		"judge":         func(v value) { m.Judge = s.command(v, defaultRulesTime, readers{}) },
		"score_pattern": func(v value) { m.ScorePattern = v.text() },
		"zero_is_valid": func(v value) { m.ZeroIsValid = v.truth() },
		"split":         func(v value) { m.Split = s.command(v, defaultRulesTime, readers{}) },
		"join":          func(v value) { m.Join = s.command(v, defaultRulesTime, readers{}) },
		"render":        func(v value) { m.Render = s.command(v, defaultRenderTime, readers{}) },
		"combine":       func(v value) { m.Combine = oneOf(v, map[string]Combination{"sum": Sum, "mean": Mean}, "sum or mean") },
		"points": func(v value) {
			m.RawPoints = oneOf(v, map[string]bool{"raw": true, "relative": false}, "raw or relative")
		},
		"unsolved": func(v value) { unsolved = &v },
		"solvers": func(v value) {
			v.expect(!v.isSection(), `it must be a list; start each solver with "- name: NAME"`)
			for _, item := range v.items() {
				m.Solvers = append(m.Solvers, s.solver(item))
			}
		},
	})
	top.require(top.has("name"), "name", "missing; give the game's name")
	top.require(top.has("direction") || !m.HasRules(), "direction", "missing; give maximise or minimise")
	for _, key := range []string{"direction", "decimals", "problems", "answer_ending", "split", "join", "render", "combine", "points", "unsolved"} {
		top.require(m.HasRules() || !top.has(key), key, "it needs a judge or a module; add one, or remove this key if the solvers are for a built-in game")
	}
	if unsolved != nil && 0 <= m.Decimals && m.Decimals <= maxDecimals {
		score, err := parseScore(unsolved.text(), m.Decimals)
		top.add("unsolved", err)
		m.Unsolved = &score
	}
	return m
}

func (s *source) module(v value) *Module {
	module := &Module{Megabytes: wasm.DefaultMegabytes, Time: wasm.DefaultCallTime}
	readFile := func(v value) {
		var err error
		module.File, err = s.include(v.text())
		v.add(v.key, err)
	}
	if v.isSection() {
		v.section(readers{
			"file":   readFile,
			"memory": func(v value) { module.Megabytes = v.megabytes() },
			"time":   func(v value) { module.Time = v.duration() },
		})
		v.require(v.has(v.key+".file"), v.key+".file", "missing; name the .wasm file")
	} else {
		readFile(v)
	}
	return module
}

func (s *source) solver(v value) Solver {
	solver := Solver{Threads: 1, Grace: defaultGrace}
	v.expect(v.isSection(), "a solver needs a name and a command, each on its own line")
	solver.Command = *s.command(v, defaultSolverTime, readers{
		"name":       func(v value) { solver.Name = v.text() },
		"threads":    func(v value) { solver.Threads = v.integer() },
		"grace":      func(v value) { solver.Grace = v.duration() },
		"parameters": func(v value) { solver.Parameters = readParameters(v) },
	})
	v.require(v.has(v.key+".name"), v.key+".name", "missing; give the solver a name")
	return solver
}

// command reads arguments alone, or a section that may have some further keys.
func (s *source) command(v value, limit time.Duration, keys readers) *Command {
	c := &Command{Time: limit, Megabytes: defaultCommandMegabytes}
	keys["command"] = func(v value) {
		c.Args = arguments(v)
		v.add(v.key, s.includeArguments(c))
	}
	keys["files"] = func(v value) { c.Files = append(c.Files, s.includeList(v)...) }
	keys["time"] = func(v value) { c.Time = v.duration() }
	keys["memory"] = func(v value) { c.Megabytes = v.megabytes() }
	keys["platform"] = func(v value) {
		c.Platform = v.text()
		if c.Platform == "any" {
			c.Platform = ""
		}
	}
	if v.isSection() {
		v.section(keys)
	} else {
		keys["command"](v)
	}
	slices.Sort(c.Files)
	c.Files = slices.Compact(c.Files)
	if !v.has(v.key + ".platform") {
		var err error
		c.Platform, err = s.platform(c.Files)
		v.add(v.key, err)
	}
	return c
}

// arguments takes a list as it is, and divides a text at its spaces.
func arguments(v value) []string {
	if v.isList() {
		return v.texts()
	}
	text := v.text()
	if i := strings.IndexAny(text, "|&;<>$`\"'*"); i >= 0 {
		v.expect(false, `commands run without a shell, so %c has no effect; write the arguments as a list, such as [prog, "two words"], or put the line in a script`, text[i])
	}
	return strings.Fields(text)
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
