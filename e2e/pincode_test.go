//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const modulePath = "github.com/evofarm/evofarm"

// A codebase reads the project's source, with its types.
type codebase struct {
	t        *testing.T
	listed   map[string]listedPackage
	files    *token.FileSet
	compiled types.Importer
}

type listedPackage struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
}

func loadCode(t *testing.T) *codebase {
	t.Helper()
	// go test sees the folders that a test reads, but not those that a child does. With
	// this walk, a new package drops its cached result.
	check(t, filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	}))
	command := exec.Command("go", "list", "-buildvcs=false", "-export", "-deps", "-json=ImportPath,Name,Dir,Export,GoFiles", "../...")
	command.Stderr = os.Stderr
	output, err := command.Output()
	check(t, err)
	c := &codebase{t: t, listed: map[string]listedPackage{}, files: token.NewFileSet()}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listedPackage
		check(t, decoder.Decode(&p))
		c.listed[p.ImportPath] = p
	}
	c.compiled = importer.ForCompiler(c.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(c.listed[path].Export) })
	return c
}

// importable lists the packages that another module can import.
func (c *codebase) importable() (paths []string) {
	for path, p := range c.listed {
		if strings.HasPrefix(path, modulePath) && !strings.Contains(path+"/", "/internal/") && p.Name != "main" && len(p.GoFiles) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// A source is one package's syntax and types.
type source struct {
	*types.Package
	types.Info
	files     []*ast.File
	functions map[types.Object]*ast.FuncDecl
}

func (c *codebase) source(path string) *source {
	c.t.Helper()
	s := &source{functions: map[types.Object]*ast.FuncDecl{}, Info: types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	p := c.listed[path]
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(c.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		check(c.t, err)
		s.files = append(s.files, file)
	}
	var err error
	s.Package, err = (&types.Config{Importer: c.compiled}).Check(path, c.files, s.files, &s.Info)
	check(c.t, err)
	for function := range nodesOf[*ast.FuncDecl](s.files...) {
		s.functions[s.Defs[function.Name]] = function
	}
	return s
}

// nodesOf yields the nodes of one kind within some trees.
func nodesOf[Kind, Tree ast.Node](trees ...Tree) func(yield func(Kind) bool) {
	return func(yield func(Kind) bool) {
		for _, tree := range trees {
			for node := range ast.Preorder(tree) {
				if found, ok := node.(Kind); ok && !yield(found) {
					return
				}
			}
		}
	}
}

// A call has the full name of what it calls, such as (net/url.Values).Get, and
// its first type argument, if it has any.
type call struct {
	*ast.CallExpr
	callee   types.Object
	name     string
	instance types.Type
}

func (s *source) call(expression *ast.CallExpr) call {
	called := expression.Fun
	if instantiated, ok := called.(*ast.IndexExpr); ok {
		called = instantiated.X
	}
	name, _ := called.(*ast.Ident)
	if selector, ok := called.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	c := call{CallExpr: expression, callee: s.Uses[name]}
	if function, ok := c.callee.(*types.Func); ok {
		c.name = strings.ReplaceAll(function.FullName(), s.Path()+".", "")
	}
	if arguments := s.Instances[name].TypeArgs; arguments.Len() > 0 {
		if _, open := arguments.At(0).(*types.TypeParam); !open {
			c.instance = arguments.At(0)
		}
	}
	return c
}

// callsFrom lists the calls in a tree, and in all the package's functions that it leads to.
func (s *source) callsFrom(tree ast.Node, skip func(ast.Node) bool) (calls []call) {
	seen := map[ast.Node]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if node != tree && skip != nil && skip(node) {
			return false
		}
		switch node := node.(type) {
		case *ast.CallExpr:
			calls = append(calls, s.call(node))
		case *ast.Ident:
			if function := s.functions[s.Uses[node]]; function != nil && !seen[function] {
				seen[function] = true
				ast.Inspect(function, visit)
			}
		}
		return true
	}
	ast.Inspect(tree, visit)
	return calls
}

// text is the value of a constant string, and empty for any other expression.
func (s *source) text(expression ast.Expr) string {
	if value := s.Types[expression].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// constantsOf lists the values that a type's package declares for it.
func constantsOf(named *types.Named) (values []string) {
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named {
			values = append(values, c.Val().ExactString())
		}
	}
	return values
}
