package coordinator

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestMain(m *testing.M) {
	wasm.ServeIfChild()
	m.Run()
}

func renderKey(text string) string { return "render: [echo, '" + toygame.Picture(text) + "']" }

// picture draws the best answer to the problem a.
func (r rig) picture() (string, error) {
	answer, err := r.Answer(r.t.Context(), "a", "", "")
	check(r.t, err)
	picture, err := answer.Part.Render(r.t.Context(), answer.Data)
	return string(picture), err
}

func TestANewRenderCommandMakesNewPicturesButNoRevision(t *testing.T) {
	r, ref := digitsRig(t)
	version := ""
	for _, text := range []string{"first", "second"} {
		r.push(digits(t, asItIs, renderKey(text)), api.Updated)
		detail, err := r.Detail(t.Context(), "a", "")
		check(t, err)
		if detail.Revision != ref.Revision || detail.Problem.PictureVersion == version {
			t.Errorf("%s: the revision is %s, and the pictures' version %q", text, detail.Revision, detail.Problem.PictureVersion)
		}
		version = detail.Problem.PictureVersion
		if got, err := r.picture(); got != toygame.Picture(text) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if got, err := r.withHost(true).picture(); got != toygame.Picture("second") {
		t.Errorf("after a restart, got %q, %v", got, err)
	}
}

func TestAModuleIsJudgedThoughItsRenderCommandMayNotRun(t *testing.T) {
	testenv.Slow(t)
	module, err := os.ReadFile(wasmtest.C(t, "../internal/plugin/testdata/render.c"))
	check(t, err)
	manifest := "name: digits\ndirection: max\nproblems: '*.in'\nanswer_ending: .out\nmodule: m.wasm\n" + renderKey("drawn")
	push := packageOf(t, map[string]string{plugin.ManifestName: manifest, "m.wasm": string(module)})
	for _, only := range []string{"", "another package"} {
		r := newRig(t, toygame.Tour{})
		options := r.options(toygame.Tour{})
		options.Host.AllowCommands = only != ""
		options.Only = only
		r = r.open(options)
		if warnings := r.push(push, api.New).Warnings; !strings.Contains(strings.Join(warnings, ""), "--allow-commands") {
			t.Errorf("the push warns of %q", warnings)
		}
		r.claim(r.add(digitsFile, api.New), "abc", 3)
		r.expectBest("a", "abc", "3")
		if got, err := r.picture(); !errors.Is(err, plugin.ErrCommandsRefused) {
			t.Errorf("only %q: got %q, %v", only, got, err)
		}
	}
}
