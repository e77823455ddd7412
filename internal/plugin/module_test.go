package plugin

import (
	"os"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/conform"
	"github.com/evofarm/evofarm/internal/plugin/wasm"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestMain(m *testing.M) {
	wasm.ServeIfChild()
	m.Run()
}

func TestModulesAloneAndAmongCommands(t *testing.T) {
	testenv.Slow(t)
	module, err := os.ReadFile(wasmtest.Template(t, "c"))
	succeed(t, err)
	alone := tree{ManifestName: "name: toy\ndirection: max\nproblems: '*.toy'\nanswer_ending: .out\nmodule: toy.wasm\n", "toy.wasm": string(module)}
	board := games.File{Name: "one.toy", Data: []byte("121\n121\n121\n")}
	score := func(game games.Game, file games.File, submission string) int64 {
		sheet, err := problemfile.Load(t.Context(), game, file, nil)
		succeed(t, err)
		if len(search.For(sheet.Parts[0].Problem, "beam")) != 1 {
			t.Error("the beam does not suit it")
		}
		report, err := sheet.Judge(t.Context(), []byte(submission))
		succeed(t, err)
		return *report.Score
	}

	host := &Host{} // A module runs without AllowCommands.
	game, err := alone.install(t, host).Game(t.Context())
	succeed(t, err)
	prints(t, score(game, board, "1 0\n0 0\n"), "1017")
	succeed(t, conform.Check(t.Context(), game, board))
	succeed(t, host.Close())
	_, err = game.Load(t.Context(), games.Source{File: board})
	fails(t, err, "closed")

	judged := alone.edit("module:", "judge: echo 5\nmodule:").game(t)
	prints(t, score(judged, board, ""), "5")
	fails(t, conform.Check(t.Context(), judged, board), `step 0.*the state has score 0, but the judge gives score 5`)

	parted := alone.edit("module:", "split: sh split.sh {parts}\njoin: echo {parts}\nmodule:").
		with("split.sh", `while IFS=, read id text; do echo "$text" > "$1/$id"; done`).game(t)
	prints(t, score(parted, games.File{Name: "two.toy", Data: []byte("a,1111\nb,22211\n")}, "a,0 0\nb,0 0\n"), "1005")
}
