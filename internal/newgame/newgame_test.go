package newgame

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/newgame/templates/go/rules"
)

func project(t *testing.T, language string, source Source) Project {
	t.Helper()
	p, err := New("tiles", language, source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryProjectIsCompleteAndRenamed(t *testing.T) {
	for _, language := range Languages() {
		p := project(t, language, Source{})
		for _, path := range []string{"README.md", "Dockerfile", ".gitignore", ".gitattributes", ".dockerignore", "problems/small.board", "submit.yaml", "send.py", "mock_contest.py"} {
			if len(p[path]) == 0 {
				t.Errorf("%s lacks %s", language, path)
			}
		}
		for path, content := range p {
			if strings.HasSuffix(path, ".tmpl") || strings.Contains(strings.ToLower(path+string(content)), placeholderName) {
				t.Errorf("%s: %s is not filled in", language, path)
			}
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	folder := t.TempDir()
	mine := filepath.Join(folder, "rules.py")
	if err := os.WriteFile(mine, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := project(t, "python", Source{}).Write(folder)
	content, _ := os.ReadFile(mine)
	if entries, _ := os.ReadDir(folder); !errors.Is(err, ErrExists) || string(content) != "mine" || len(entries) != 1 {
		t.Errorf("got %v, with %q among %d files", err, content, len(entries))
	}
}

func TestGoModuleNamesItsSource(t *testing.T) {
	for version, requirement := range map[string]string{"v1.2.3": "\nrequire " + Module + " v1.2.3\n", "v1.2.3+dirty": "", "(devel)": ""} {
		if module := project(t, "go", Source{Version: version})["go.mod"]; string(module) != "module example.com/tiles\n\ngo 1.26.0\n"+requirement {
			t.Errorf("for %s with no checkout, go.mod is:\n%s", version, module)
		}
	}
	root, _ := filepath.Abs("../..")
	p := project(t, "go", Source{Checkout: FindCheckout()})
	if !bytes.Contains(p["go.mod"], []byte(`=> "`+filepath.ToSlash(root)+`"`)) || !bytes.Contains(p["go.sum"], []byte("cobra")) {
		t.Errorf("within a checkout, go.mod is:\n%s", p["go.mod"])
	}
	if _, err := OpenCheckout(t.TempDir()); err == nil {
		t.Error("an empty folder passes for a checkout")
	}
}

func TestGoTemplateKeepsTheContract(t *testing.T) {
	files := []games.File{{Name: "cell.board", Data: []byte("1")}, {Name: "pair.board", Data: []byte("\uFEFF9\r\n9\r\n")}}
	for _, name := range []string{"small.board", "medium.board"} {
		files = append(files, games.File{Name: name, Data: project(t, "go", Source{})["problems/"+name]})
	}
	gametest.Run(t, rules.New(), files...)
}
