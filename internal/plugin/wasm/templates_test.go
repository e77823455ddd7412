package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/newgame/templates/go/rules"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/view/replay"
	"github.com/evofarm/evofarm/population"
)

func TestTemplates(t *testing.T) {
	testenv.Slow(t)
	for _, language := range []string{"c", "rust"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			game := open(t, Options{Module: wasmtest.Template(t, language)})
			for name, test := range map[string]func(*testing.T, *Game){
				"keeps the contract":       keepsTheContract,
				"reads as Go does":         readsAsGoDoes,
				"is searched as Go is":     isSearchedAsGoIs,
				"obeys weights":            obeysWeights,
				"keeps a legal prefix":     keepsALegalPrefix,
				"is replayed":              isReplayed,
				"is searched from a point": isSearchedFromAPoint,
			} {
				t.Run(name, func(t *testing.T) { test(t, game) })
			}
		})
	}
}

// The newest wasi-sdk has libraries for wasm32-wasip1 only.
func TestCTemplateBuildsWithOnlyTheNewerTarget(t *testing.T) {
	testenv.Slow(t)
	wasmtest.UseWasip1Sysroot(t)
	keepsTheContract(t, open(t, Options{Module: wasmtest.Template(t, "c")}))
}

func keepsTheContract(t *testing.T, game *Game) {
	for _, source := range []games.Source{board(t, "small"), text("1"), text("11\n")} {
		if err := game.Check(t.Context(), source); err != nil {
			t.Error(err)
		}
	}
}

func readsAsGoDoes(t *testing.T, game *Game) {
	for _, problem := range []string{
		"", "\n12", "12\n1", "1\n12", "1.\n11", "10", "12\n\n12", "12\n1 \n12", "12\n12 \n\n", "\uFEFF12\r\n12\r\n", "12\x00", "1 2\n12", "12 \n12",
		strings.Repeat("1", 32), strings.Repeat("1", 33), strings.Repeat("1\n", 32), strings.Repeat("1\n", 33),
	} {
		_, got := game.Load(t.Context(), text(problem))
		if _, want := rules.New().Load(t.Context(), text(problem)); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("loading %q: %v, but in Go: %v", problem, got, want)
		}
	}

	source := text("122\n112\n")
	module := must(game.Load(t.Context(), source))(t)
	native := must(rules.New().Load(t.Context(), source))(t)
	answers := []string{"", "0 0\n0 0", "\uFEFF0 0\r\n\r\n 0\t1 \r\n", "0", "0\n0", "0 0 0 0", "-0 0", "+0 0", "0 99999999999999999999", "0 0\x00", "00 01"}
	for random := rand.New(rand.NewPCG(1, 0)); len(answers) < 40; {
		answers = append(answers, fmt.Sprintf("%d %d\n%d %d\n", random.IntN(4), random.IntN(3), random.IntN(2), random.IntN(2)))
	}
	for _, answer := range answers {
		got, gotErr := module.Judge(t.Context(), []byte(answer))
		want, wantErr := native.Judge(t.Context(), []byte(answer))
		if !reflect.DeepEqual(got, want) || errors.Is(gotErr, games.ErrInvalid) != (wantErr != nil) {
			t.Errorf("judging %q: %v, %v, but in Go: %v, %v", answer, got, gotErr, want, wantErr)
		}
	}
}

// Only their hashes differ, so with one seed the templates make the same search.
func isSearchedAsGoIs(t *testing.T, game *Game) {
	source := board(t, "medium")
	native := rules.New()
	module := must(game.Load(t.Context(), source))(t)
	if suitable := search.For(module, "auto"); len(suitable) != 5 {
		t.Errorf("%d strategies suit it", len(suitable))
	}
	for _, strategy := range []string{"walk", "evolve", "archive", "nrpa", "beam"} {
		ours := newJob(t, game, module, strategy, 3000)
		theirs := newJob(t, native, must(native.Load(t.Context(), source))(t), strategy, 3000)
		first := must(ours.run(t))(t)
		want := must(theirs.run(t))(t)
		if verdict := must(module.Judge(t.Context(), ours.best.Answer))(t); verdict.Score != ours.best.Score || first.Steps != 3000 {
			t.Errorf("%s claims %d after %d steps, and is judged %d", strategy, ours.best.Score, first.Steps, verdict.Score)
		}
		if strategy != "beam" && (!reflect.DeepEqual(ours.best, theirs.best) || !reflect.DeepEqual(first.Copies, want.Copies)) {
			t.Errorf("%s scores %d with copies %v, but in Go %d with %v", strategy, ours.best.Score, first.Copies, theirs.best.Score, want.Copies)
		}

		for _, member := range first.Survivors[:min(8, len(first.Survivors))] {
			ours.Parents = append(ours.Parents, population.Parent{Member: member, Copies: 1})
		}
		if one, other := must(ours.run(t))(t), must(ours.run(t))(t); len(one.Survivors) == 0 || !reflect.DeepEqual(one.Survivors, other.Survivors) {
			t.Errorf("%s does not repeat a job that has parents", strategy)
		}
	}
}

func obeysWeights(t *testing.T, game *Game) {
	got := game.Info()
	want := rules.New().Info()
	want.Rules = 0
	if !reflect.DeepEqual(got, want) {
		t.Errorf("its Info is %+v, but in Go %+v", got, want)
	}
	j := newJob(t, game, must(game.Load(t.Context(), text("111223\n")))(t), "walk", 0)
	j.Tuning.Weights.Guide[0] = 100
	if member, _ := search.Adopt(j.Task, []byte("3 0"), 0); member.Guide != 100 {
		t.Errorf("three cells of one colour promise %v, not 100", member.Guide)
	}
}

func keepsALegalPrefix(t *testing.T, game *Game) {
	problem := must(game.Load(t.Context(), text("1112233\n")))(t)
	task := newJob(t, game, problem, "walk", 0).Task
	for _, answer := range []string{"0 0\n6 0\n0 0\n", "0 0\nnonsense\n0 0\n", "0 0\n30 30\n"} {
		if member, ok := search.Adopt(task, []byte(answer), 0); !ok || member.Trace.Len() != 1 || *member.Score != 1 {
			t.Errorf("of %q it keeps %d moves", answer, member.Trace.Len())
		}
	}
	if rewritten, ok := (problemfile.Part{Problem: problem}).Rewrite([]byte(" 1  0\r\n\r\n"), games.Weights{}); !ok || string(rewritten) != "1 0\n" {
		t.Errorf("it rewrites an answer as %q", rewritten)
	}
}

func isReplayed(t *testing.T, game *Game) {
	problem := must(game.Load(t.Context(), text("122\n113\n")))(t)
	scene := problem.(games.Visible).NewScene()
	if err := scene.Play(scene.Controls()[0].Input); err != nil {
		t.Fatal(err)
	}
	var frame games.Frame
	scene.Draw(&frame)
	if !bytes.Equal(frame.Cells, []byte{0, 2, 0, 2, 3, 0}) || frame.Banner == "" || string(scene.Answer()) != "0 0\n" {
		t.Errorf("after %q it draws %+v", scene.Answer(), frame)
	}
	played := must(replay.Open(t.Context(), game.Info(), problem, []byte("1 1\n2 0\n")))(t)
	if outline := fmt.Sprintf("%+v", played.Outline()); !strings.Contains(outline, "there is no group at 2 0") {
		t.Errorf("the film does not show the fault: %s", outline)
	}
}

func isSearchedFromAPoint(t *testing.T, game *Game) {
	const start = "1 0\n"
	problem := must(game.Load(t.Context(), text("1122111\n")))(t)
	var heard int64
	anchored := must(search.Anchor(game.Info(), problem, []byte(start), func(score int64) { heard = score }))(t)
	j := newJob(t, game, anchored, "beam", 100)
	must(j.run(t))(t)
	must(anchored.Judge(t.Context(), j.best.Answer))(t)
	if !bytes.HasPrefix(j.best.Answer, []byte(start)) || heard != 1001 {
		t.Errorf("it finds %q, for %d", j.best.Answer, heard)
	}
	if _, err := search.Anchor(game.Info(), problem, []byte("9 9"), nil); !errors.Is(err, games.ErrInvalid) {
		t.Errorf("from an illegal start: %v", err)
	}
}
