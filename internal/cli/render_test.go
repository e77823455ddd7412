package cli

import (
	"os"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestRenderPrintsThePictureOrSaysWhyNot(t *testing.T) {
	inFolder(t, map[string]string{"a.canvas": "any", "good": "<g/>", "torn": "<g>", "fail": "fail", "panic": "panic", "pair.cities": pair})
	if stdout, _ := expect(t, 0, "render a.canvas good", toygame.Canvas{}); stdout != toygame.Picture("<g/>")+"\n" {
		t.Errorf("it prints %q", stdout)
	}
	for answer, want := range map[string]string{"torn": "the picture is not SVG", "fail": "out of <b>ink</b>", "panic": "spilt ink"} {
		stdout, stderr := expect(t, 1, "render a.canvas "+answer, toygame.Canvas{})
		contains(t, stderr, answer+": the answer cannot be drawn", want)
		if stdout != "" {
			t.Errorf("%s prints %q", answer, stdout)
		}
	}
	_, stderr := expect(t, 2, "render pair.cities good")
	contains(t, stderr, "tour: the game draws no pictures")
}

func TestRenderDrawsOnePart(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{
		"game.yaml": `{name: words, direction: max, problems: "*.in", answer_ending: .out, judge: wc -c,
			split: "sh split.sh {parts}", join: "echo {parts}", render: "sh draw.sh {part}"}`,
		"split.sh": `while read id text; do echo "$text" > "$1/$id"; done`,
		"draw.sh":  `echo "<svg xmlns='http://www.w3.org/2000/svg'>$1 $(cat)</svg>"`,
		"a.in":     "x 1\ny 2\nz 3\n", "a.out": "y why\nz zed\n",
	})
	stdout, _ := expect(t, 0, "render a.in a.out --game .")
	contains(t, stdout, ">y why<")
	stdout, _ = expect(t, 0, "render a.in a.out --game . --part z")
	contains(t, stdout, ">z zed<")
	_, stderr := expect(t, 1, "render a.in a.out --game . --part x")
	contains(t, stderr, "no answer to a, part x")
}

func TestCheckDrawsTheBestAnswer(t *testing.T) {
	needShell(t)
	inFolder(t, map[string]string{
		"game.yaml": `{name: words, direction: max, problems: "*.in", answer_ending: .out, judge: sh judge.sh, render: cat picture,
			solvers: [{name: sound, command: echo 12}]}`,
		"judge.sh": `read n; [ "$n" = 12 ] && echo 12 || echo invalid: not twelve`,
		"picture":  toygame.Picture(""), "a.in": "",
	})
	stdout, _ := expect(t, 0, "game check a.in")
	contains(t, stdout, "ok picture 0.1 KB of SVG")
	if err := os.WriteFile("picture", []byte("<svg/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	stdout, _ = expect(t, 1, "game check a.in")
	contains(t, stdout, "failed picture", "not SVG", "xmlns")
}
