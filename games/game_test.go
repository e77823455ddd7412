package games

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

// An interface that no signature or field names can only be found by a type assertion.
func TestThePackageCommentListsEveryOptionalInterface(t *testing.T) {
	paths, _ := filepath.Glob("*.go") // The pattern is sound.
	var comment string
	var interfaces []string
	needed := map[string]bool{"Game": true}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		comment += file.Doc.Text()
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				if _, ok := node.Type.(*ast.InterfaceType); ok {
					interfaces = append(interfaces, node.Name.Name)
				}
			case *ast.Field:
				if name, ok := node.Type.(*ast.Ident); ok {
					needed[name.Name] = true
				}
			}
		}
	}
	for _, name := range interfaces {
		if listed := strings.Contains(comment, "\n\t"+name+" "); listed == needed[name] {
			t.Errorf("%s is optional: %t; it is listed: %t", name, !needed[name], listed)
		}
	}
}
