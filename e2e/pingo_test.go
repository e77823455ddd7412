//go:build unix

package e2e

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

const modulePath = "github.com/evofarm/evofarm"

// publicPackages are the released ones, as folders of the module.
var publicPackages = []string{"", "/answers", "/games", "/games/gametest", "/games/cephalopods", "/games/galaxy", "/games/halite", "/games/honeycomb", "/games/lifter", "/games/orbit"}

// compiled returns a package's exported declarations, as the compiler wrote them.
func (s *sandbox) compiled(importPath string) *types.Package {
	p, err := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-buildvcs=false", "-export", "-f={{.Export}}", path).Output()
		check(s.t, err)
		return os.Open(strings.TrimSpace(string(file)))
	}).Import(importPath)
	check(s.t, err)
	return p
}

func (s *sandbox) goFacts(f facts) {
	for _, folder := range publicPackages {
		p := s.compiled(modulePath + folder)
		f.add("%s: package %s", p.Name(), p.Path())
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				f.addDeclaration(object)
			}
		}
	}
}

func (f facts) addDeclaration(object types.Object) {
	p := object.Pkg()
	name := object.Name()
	add := func(format string, args ...any) { f.add(p.Name()+": "+format, args...) }
	switch object := object.(type) {
	case *types.Const:
		add("const %s %s = %s", name, goType(p, object.Type()), object.Val().ExactString())
	case *types.Var:
		add("var %s %s", name, goType(p, object.Type()))
	case *types.Func:
		add("func %s%s", name, goSignature(p, object))
	case *types.TypeName:
		switch shape := object.Type().Underlying().(type) {
		case *types.Interface:
			// One line has all the methods, since a further one breaks every implementation.
			var methods []string
			for method := range shape.Methods() {
				methods = append(methods, method.Name()+goSignature(p, method))
			}
			add("type %s interface { %s }", name, strings.Join(methods, "; "))
			return
		case *types.Struct:
			add("type %s struct", name)
			if types.Comparable(shape) {
				add("type %s is comparable", name)
			}
			for field := range shape.Fields() {
				if field.Exported() {
					add("type %s has %s %s", name, field.Name(), goType(p, field.Type()))
				}
			}
		default:
			add("type %s %s", name, goType(p, shape))
		}
		for selection := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method := selection.Obj().(*types.Func); method.Exported() {
				add("func (%s) %s%s", goType(p, method.Signature().Recv().Type()), method.Name(), goSignature(p, method))
			}
		}
	}
}

func goSignature(within *types.Package, function *types.Func) string {
	return strings.TrimPrefix(goType(within, function.Type()), "func")
}

// goType leaves out the names of parameters, which may change.
func goType(within *types.Package, t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p == within {
			return ""
		}
		return p.Name()
	})
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for variable := range tuple.Variables() {
		variables = append(variables, types.NewParam(0, nil, "", variable.Type()))
	}
	return types.NewTuple(variables...)
}
