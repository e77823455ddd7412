//go:build unix

package examples

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
)

func runMake(t *testing.T, folder string, args ...string) {
	t.Helper()
	wasmtest.NeedClang(t)
	if output, err := exec.CommandContext(t.Context(), "make", append([]string{"-C", folder}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// goOnFromAnAnswer has a package's annealer make a first answer, and then go on from it with every parameter in use.
func goOnFromAnAnswer(t *testing.T, p program, game, problem string) {
	t.Helper()
	p.game = ""
	data := []string{"--data", t.TempDir()}
	p.run(t, append([]string{"game", "push", game}, data...)...)
	data = append(data, "--allow-commands")
	p.run(t, append([]string{"add", problem}, data...)...)
	name := filepath.Base(problem[:len(problem)-len(filepath.Ext(problem))])
	for _, from := range []string{"", "best"} {
		var ran api.Ran
		output := p.run(t, append([]string{"run", "annealer", name, "--from", from, "--time", "50ms", "--json"}, data...)...)
		if err := json.Unmarshal([]byte(output), &ran); err != nil || ran.Score == nil || (ran.Runs[0].Parent == "") != (from == "") {
			t.Errorf("%v in %s", err, output)
		}
	}
}

func TestTheSalesmansSolver(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../examples/salesman/solver")); err != nil {
		t.Fatal(err)
	}
	runMake(t, folder, "--always-make", "CXX=clang++")
	goOnFromAnAnswer(t, build(t, "salesman"), folder, only(t, "../../examples/salesman/cities/scatter.cities"))
}

func TestConcertsNativeSolver(t *testing.T) {
	t.Parallel()
	p := build(t, "concert")
	runMake(t, p.game, "--assume-new=native/anneal.cpp", "native")
	goOnFromAnAnswer(t, p, filepath.Join(p.game, "native"), only(t, "../../examples/concert/problems/*"))
}
