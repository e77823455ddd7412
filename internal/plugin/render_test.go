package plugin

import (
	"os"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
)

const svgStart = "<svg xmlns='http://www.w3.org/2000/svg'>"

// drawn is a game whose render command is a script, with the problem in $1 and the answer on standard input.
func drawn(script string) tree {
	return tree{ManifestName: header + "judge: echo 5\nrender: {command: 'sh draw.sh {problem}', time: 20s}\n", "draw.sh": script}
}

func partOf(t *testing.T, game games.Game) problemfile.Part {
	t.Helper()
	loaded, err := problemfile.Load(t.Context(), game, games.File{Name: "one.toy", Data: []byte("hall")}, nil)
	succeed(t, err)
	return loaded.Parts[0]
}

// expectPicture draws the answer "left".
func expectPicture(t *testing.T, game games.Game, want string) {
	t.Helper()
	picture, err := partOf(t, game).Render(t.Context(), []byte("left"))
	succeed(t, err)
	prints(t, string(picture), svgStart+want+"</svg>")
}

func expectNoPicture(t *testing.T, game games.Game, answer, pattern string) {
	t.Helper()
	part := partOf(t, game)
	_, err := part.Render(t.Context(), []byte(answer))
	fails(t, err, pattern)
	_, err = part.Judge(t.Context(), []byte(answer))
	succeed(t, err)
}

const echoBoth = `echo "` + svgStart + `$(cat "$1") $(cat)</svg>"`

func TestARenderCommandGetsTheProblemAndTheAnswer(t *testing.T) {
	expectPicture(t, drawn(echoBoth).game(t), "hall left")
	parted := drawn(echoBoth).edit("judge:", "split: sh split.sh {parts}\njoin: echo {parts}\njudge:").with("split.sh", `echo piece > "$1/a"`)
	expectPicture(t, parted.game(t), "piece left")
}

func TestAFailingRenderCommandLeavesTheJudgeAlone(t *testing.T) {
	for want, files := range map[string]tree{
		"render command failed: crashed.*out of ink": drawn("echo out of ink >&2; exit 3"),
		"not SVG: it has the text \"hello\"":         drawn("echo hello"),
		"limit of 4 MB":                              drawn("yes"),
		"timed out after 50ms":                       drawn("sleep 60").edit("20s", "50ms"),
		"is for netbsd/386":                          drawn("").edit("time: 20s", "platform: netbsd/386"),
		"draws no pictures":                          {ManifestName: header + "judge: echo 5\n"},
	} {
		expectNoPicture(t, files.game(t), "", want)
	}
}

func TestARenderCommandIsNoPartOfTheRules(t *testing.T) {
	plain, _ := tree{ManifestName: header + "judge: echo 5\n"}.read(t)
	hashes := map[string]bool{plain.Hash(): true}
	first := drawn("true")
	for i, files := range []tree{first, drawn("false"), first.edit("{problem}", "{answer}"), first.edit("20s", "9s"), first.edit("time:", "memory: 1GB, time:")} {
		p, _ := files.read(t)
		if p.Rules() != plain.Rules() || hashes[p.Hash()] {
			t.Errorf("package %d has other rules, or the hash of an earlier one", i)
		}
		hashes[p.Hash()] = true
	}
}

func TestABadRenderKeyIsRefused(t *testing.T) {
	for manifest, want := range map[string]string{
		header + "judge: run\nrender: draw {seed}":                    `line 6: render.command: a render has no {seed}`,
		header + "judge: run\nrender: {command: draw, time: 0s}":      `render.time: give from`,
		"name: toy\nrender: draw\nsolvers: [{name: a, command: run}]": `line 2: render: it needs a judge or a module`,
	} {
		_, _, err := Read(tree{ManifestName: manifest}.write(t))
		fails(t, err, want)
	}
}

func TestAModuleRendersUnlessACommandDoes(t *testing.T) {
	testenv.Slow(t)
	module, err := os.ReadFile(wasmtest.C(t, "testdata/render.c"))
	succeed(t, err)
	alone := tree{ManifestName: header + "module: {file: toy.wasm, time: 3s}\n", "toy.wasm": string(module)}
	game := alone.game(t)
	for answer, want := range map[string]string{"trap": "evo_render failed", "refuse": "invalid answer: too dark", "loop": "stuck in a loop", "<": "not SVG"} {
		expectNoPicture(t, game, answer, want)
	}
	expectPicture(t, game, "left in hall")

	both := alone.edit("module:", "render: sh draw.sh {problem}\nmodule:").with("draw.sh", echoBoth)
	game = both.game(t)
	expectNoPicture(t, WithoutRenderCommand(game), "left", "--allow-commands")
	expectPicture(t, game, "hall left")

	strict := newHost(t, "")
	strict.AllowCommands = false
	game, err = both.install(t, strict).Game(t.Context())
	succeed(t, err)
	expectNoPicture(t, game, "left", "--allow-commands")
}
