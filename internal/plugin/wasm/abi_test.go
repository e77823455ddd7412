package wasm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

func TestMisfitsAreNamed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for flag, faults := range map[string][]string{
		"-DNEWER":                       {"guest.wasm: it exports evo_abi_4", "only up to version 3"},
		"-DZEROTH":                      {`exports "evo_abi_0", which names no version`},
		"-DUNVERSIONED":                 {"does not export evo_abi_3"},
		"-Wl,--initial-memory=10485760": {"it starts with 10 MB of memory, but may have 4"},
		"-DMUDDLED": {
			"evo_load has the type (i32) -> (i32), but must have (i32, i32) -> ()",
			"does not export evo_judge; define it",
			"does not export evo_begin, which evo_undo needs",
			`exports "evo_jugde", which is not in the ABI`,
			`imports "socket" from "env"`,
			"the import move has the type (f64) -> ()",
		},
	} {
		options := Options{Module: wasmtest.C(t, "testdata/misfit.c", flag), Megabytes: 4}
		if flag != "-DMUDDLED" {
			options.Judge = judgedBy(nil)
		}
		_, err := Open(t.Context(), options)
		wantError(t, err, faults...)
	}
	_, err := Open(t.Context(), Options{Module: "testdata/misfit.c"})
	wantError(t, err, "misfit.c: it is not WebAssembly")
}

func TestASlipInAnOptionalExportIsNamed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	folder := t.TempDir()
	if err := errors.Join(
		os.CopyFS(folder, os.DirFS(filepath.Join(wasmtest.Templates(), "c"))),
		os.WriteFile(filepath.Join(folder, "misspelt.c"), []byte("void evo_descibe(void) {}\n"), 0o600),
		os.WriteFile(filepath.Join(folder, "mistyped.cpp"), []byte("#include \"evofarm.h\"\nuint64_t evo_hash(evo_state *) { return 0; }\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), Options{Module: wasmtest.Make(t, folder, "c")})
	wantError(t, err, `exports "evo_descibe", which is not in the ABI`, `C++ function "evo_hash" is not in the ABI`)
}

type judgeFunc func(answer []byte) (games.Verdict, error)

func (f judgeFunc) Judge(_ context.Context, answer []byte) (games.Verdict, error) { return f(answer) }

func judgedBy(judge judgeFunc) func(context.Context, games.Source) (games.Problem, error) {
	return func(context.Context, games.Source) (games.Problem, error) { return judge, nil }
}

// The shortest tour of cities on a circle goes round it.
func circle(tb testing.TB, cities int) (asset string, shortest int64) {
	place := func(i int) (x, y float64) {
		y, x = math.Sincos(2 * math.Pi * float64(i) / float64(cities))
		return math.Round(1000 * x), math.Round(1000 * y)
	}
	var list []byte
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(cities) {
		x, y := place(i)
		nextX, nextY := place(i + 1)
		list = fmt.Appendf(list, "%.0f %.0f\n", x, y)
		shortest += int64(math.Round(math.Hypot(nextX-x, nextY-y)))
	}
	asset = filepath.Join(tb.TempDir(), "cities")
	if err := os.WriteFile(asset, append(list, '7'), 0o600); err != nil {
		tb.Fatal(err)
	}
	return asset, shortest
}

func TestAnnealSetsAModulesKindAndPenalty(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	game := open(t, Options{Module: wasmtest.C(t, "testdata/rationed.c")})
	j := newJob(t, game, must(game.Load(t.Context(), text("any")))(t), "anneal", 100_000)
	must(j.run(t))(t)
	if string(j.best.Answer) != "57344" {
		t.Errorf("its best is %q, not the three highest bits", j.best.Answer)
	}
	if err := game.Check(t.Context(), text("any")); err != nil {
		t.Error(err)
	}
}

func TestAnnealSolvesAModuleThatHasOnlyNeighbours(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	asset, shortest := circle(t, 30)
	game := open(t, Options{
		Module: wasmtest.C(t, "testdata/tour.cpp"),
		Info:   games.Info{Direction: games.Minimise},
		Assets: map[string]string{"maps/circle": asset},
	})
	problem := must(game.Load(t.Context(), text("maps/circle")))(t)
	if suitable := search.For(problem, "auto"); len(suitable) != 1 || search.HasMoves(problem) {
		t.Fatalf("%d strategies suit it", len(suitable))
	}
	j := newJob(t, game, problem, "anneal", 50_000)
	must(j.run(t))(t)
	if verdict := must(problem.Judge(t.Context(), j.best.Answer))(t); verdict.Score != shortest || j.best.Score != shortest {
		t.Errorf("it claims %d and is judged %d, not %d", j.best.Score, verdict.Score, shortest)
	}
	if member, ok := search.Adopt(j.Task, j.best.Answer, shortest); !ok || !slices.Equal(member.Answer, j.best.Answer) {
		t.Errorf("its answer is adopted as %q", member.Answer)
	}
	if _, err := problem.Judge(t.Context(), []byte("0 0")); !errors.Is(err, games.ErrInvalid) || err.Error() != "invalid answer: it must have each city once" {
		t.Errorf("an invalid answer: %v", err)
	}
	if warnings := problem.(games.Warner).Warnings(); !slices.Equal(warnings, []string{"the last number is ignored"}) {
		t.Errorf("it warns of %q", warnings)
	}
	if err := game.Check(t.Context(), text("maps/circle")); err != nil {
		t.Error(err)
	}
	_, err := game.Load(t.Context(), text(asset))
	wantError(t, err, "p.board names no asset")
}

func TestAModuleMayKeepStateInGlobals(t *testing.T) {
	t.Parallel()
	game := open(t, Options{Module: wasmtest.C(t, "testdata/misfit.c", "-DGLOBAL")})
	if verdict, err := must(game.Load(t.Context(), text("")))(t).Judge(t.Context(), nil); verdict.Score != 42 {
		t.Errorf("it is judged %d, %v", verdict.Score, err)
	}
}

func TestEveryPartInRust(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const code = "3141592"
	folder := t.TempDir()
	if err := errors.Join(
		os.CopyFS(folder, os.DirFS(filepath.Join(wasmtest.Templates(), "rust"))),
		os.WriteFile(filepath.Join(folder, "src", "lib.rs"), must(os.ReadFile("testdata/digits.rs"))(t), 0o600),
		os.WriteFile(filepath.Join(folder, "code"), []byte(code+"653"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	game := open(t, Options{Module: wasmtest.Make(t, folder, "rust"), Assets: map[string]string{"code": filepath.Join(folder, "code")}})
	if err := game.Check(t.Context(), text("")); err != nil {
		t.Error(err)
	}
	problem := must(game.Load(t.Context(), text("")))(t)
	if !search.For(problem, "beam")[0].Greedy {
		t.Error("its beam is not paced")
	}
	for _, strategy := range []string{"anneal", "beam"} {
		j := newJob(t, game, problem, strategy, 3000)
		must(j.run(t))(t)
		if len(j.best.Answer) != len(code) || strategy == "anneal" && string(j.best.Answer) != code {
			t.Errorf("%s finds %q", strategy, j.best.Answer)
		}
	}

	if picture, err := problem.(games.Renderer).Render(t.Context(), []byte(code)); !strings.Contains(string(picture), "<text>7</text>") {
		t.Errorf("its picture is %q, %v", picture, err)
	}

	var frame games.Frame
	problem.(games.Visible).NewScene().Draw(&frame)
	line := games.Shape{Figure: games.Line, At: games.Point{Y: 0.5}, To: games.Point{Y: 0.25}, Size: 0.125, Ink: 0x123456}
	if want := (games.Frame{Shapes: []games.Shape{line}, Focus: games.Point{X: 1}, Panel: [][]string{{"a", "b"}}}); !reflect.DeepEqual(frame, want) {
		t.Errorf("it draws %+v", frame)
	}
}
