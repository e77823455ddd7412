package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestMain(m *testing.M) {
	wasm.ServeIfChild()
	testenv.SlowPackage()
	os.Exit(testenv.RunWithOwnState(m))
}

func TestAPushedModuleIsReplayed(t *testing.T) {
	t.Parallel()
	template, contents, err := plugin.Read(filepath.Dir(wasmtest.Template(t, "c")))
	check(t, err)
	push, err := api.PushOf(t.Context(), template, contents)
	check(t, err)
	v := viewer{farm: startFarm(t), tab: newTab(t), name: "mygame/stripes"}
	_, err = v.farm.Push(t.Context(), push)
	check(t, err)
	v.farm.add(games.File{Name: "stripes.board", Data: []byte("121\n121\n121\n")})
	v.farm.answer(v.name, "1 0\n0 0\n")
	v.preferMotion("reduce")

	v.start()
	const canvas, red = ".replay-cells", "=== 0xe0483e"
	apart := v.extent(canvas, red)
	v.keys(kb.ArrowRight)
	v.awaitFrame(1)
	if closed := v.extent(canvas, red); closed.Width <= 0 || closed.Width >= apart.Width {
		t.Errorf("the red columns span %v, and %v once the blue one has gone", apart.Width, closed.Width)
	}
	v.keys(kb.End)
	v.awaitFrame(2)
	v.awaitText("main", "cleared")
}
