package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

var wanted = flag.Bool("release", false, "check every platform, and build and run this one's release")

func needFlag(t *testing.T) {
	if !*wanted {
		t.Skip("this test is slow; run it with: go test ./cmd/release -release")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A compiler, and so go vet, needs minutes for each platform's libraries.
// Reading only their declarations takes a second.
func TestEveryPlatformTypeChecks(t *testing.T) {
	needFlag(t)
	t.Chdir("../..")
	platforms, err := parsePlatforms(allPlatforms)
	check(t, err)
	checker := typeChecker{token.NewFileSet(), map[string]*ast.File{}}
	for _, p := range platforms {
		t.Run(p.String(), func(t *testing.T) { checker.checkProgram(t, p) })
	}
}

// A typeChecker parses each file once, for all platforms.
type typeChecker struct {
	positions *token.FileSet
	parsed    map[string]*ast.File
}

type importer func(path string) *types.Package

func (i importer) Import(path string) (*types.Package, error) { return i(path), nil }

func (c typeChecker) checkProgram(t *testing.T, p platform) {
	list, err := p.runGo("list", "-deps", "-buildvcs=false", "-json=ImportPath,Dir,GoFiles,ImportMap,Module", mainPackage)
	check(t, err)
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	// A package comes after those that it imports.
	for decoder := json.NewDecoder(strings.NewReader(list)); decoder.More(); {
		var listed struct {
			ImportPath, Dir string
			GoFiles         []string
			ImportMap       map[string]string
			Module          struct{ Main bool }
		}
		check(t, decoder.Decode(&listed))
		if checked[listed.ImportPath] != nil {
			continue
		}
		config := types.Config{
			IgnoreFuncBodies: !listed.Module.Main,
			Sizes:            types.SizesFor("gc", p.arch),
			Importer:         importer(func(path string) *types.Package { return checked[cmp.Or(listed.ImportMap[path], path)] }),
			Error:            func(err error) { t.Error(err) },
		}
		checked[listed.ImportPath], _ = config.Check(listed.ImportPath, c.positions, c.parse(t, listed.Dir, listed.GoFiles), nil) // Error has had them all.
	}
}

func (c typeChecker) parse(t *testing.T, folder string, names []string) (files []*ast.File) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if c.parsed[path] == nil {
			file, err := parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution)
			check(t, err)
			c.parsed[path] = file
		}
		files = append(files, c.parsed[path])
	}
	return files
}
