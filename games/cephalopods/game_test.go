package cephalopods

import (
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
)

func TestTheContract(t *testing.T) {
	gametest.Run(t, New(),
		games.File{Name: "empty.ceph", Data: []byte("40\n0 0 0\n0 0 0\n0 0 0\n")},
		games.File{Name: "ones.in", Data: []byte("6\n0 1 0\n1 0 1\n0 1 0\n")},
		games.File{Name: "full.in", Data: []byte("6\n1 2 3\n4 5 6\n1 2 3\n")},
	)
}

func TestTheJudge(t *testing.T) {
	p := puzzle{depth: 2, cells: grid{0, 2, 0, 1, 0, 6, 0, 3, 5}}
	for answer, want := range map[string]games.Verdict{
		"4x137 0":             {Score: 100066005, Outcome: "out of moves"},
		"\uFEFF0X31\r\n2\r\n": {Score: 301006035, Outcome: "out of moves"},
	} {
		if got, err := p.Judge(t.Context(), []byte(answer)); err != nil || got.Score != want.Score || got.Outcome != want.Outcome {
			t.Errorf("%q gives %+v, %v", answer, got, err)
		}
	}
	for answer, says := range map[string]string{
		"2":        "it stops after 1 of 2 moves",
		"0":        "move 1, 0, is not among that cell's moves, [0x13]",
		"4x15":     "move 1, 4x15, is not among that cell's moves, [4x13 4x17 4x37 4x137]",
		"2 2":      "move 2, 2, is on a cell that is not empty",
		"2 6x37 4": "move 3, 4, comes after the end",
		"2 9":      `move 2, "9", is not a cell`,
		"4x":       "is not a cell",
		"4x113":    "is not a cell",
	} {
		if _, err := p.Judge(t.Context(), []byte(answer)); !errors.Is(err, games.ErrInvalid) || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", answer, err)
		}
	}
}

func TestOtherFilesAreNotRecognised(t *testing.T) {
	for _, text := range []string{"", "322444322\n", "1234\n1234\n1234\n1234\n", "3\n1 2\n3 4\n5 6\n", "1\n# # #\n# R #\n# # #\n"} {
		if New().Recognise(games.File{Name: "a.in", Data: []byte(text)}) {
			t.Errorf("%q is", text)
		}
	}
}
