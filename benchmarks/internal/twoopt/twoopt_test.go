package twoopt

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// The legs are 1.4, 2.5 and 2.87 long.
const triangle = "DIMENSION : 3\r\nEDGE_WEIGHT_TYPE : EUC_2D\r\nNODE_COORD_SECTION\r\n1 0 0\r\n2 1.4e+00 0\r\n3 1.4 2.5\r\nEOF\r\n"

func TestEachLegIsRounded(t *testing.T) {
	problem, err := readTSPLIB([]byte(triangle))
	if err != nil {
		t.Fatal(err)
	}
	if verdict, err := problem.Judge(t.Context(), []byte("1 2 3")); err != nil || verdict.Score != 1+3+3 {
		t.Errorf("got %d and %v, want 7", verdict.Score, err)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for _, test := range []struct{ old, replacement, want string }{
		{"EUC_2D", "GEO", "EDGE_WEIGHT_TYPE"},
		{": 3", ": 4", "DIMENSION"},
		{"2.5", "NaN", "line 6"},
		{"NODE_COORD", "DISPLAY_DATA", "NODE_COORD_SECTION"},
	} {
		_, err := readTSPLIB([]byte(strings.Replace(triangle, test.old, test.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: got %v, want a word of %s", test.replacement, err, test.want)
		}
	}
}

func TestTheWeightMultipliesScale(t *testing.T) {
	scale := func(weight float64) float64 {
		candidate, err := cities{{0, 0}, {30, 40}}.NewCandidate(nil, games.Weights{Moves: []float64{weight}}, rand.New(rand.NewPCG(1, 0)))
		if err != nil {
			t.Fatal(err)
		}
		return candidate.Scale()
	}
	if plain, wrong := scale(1), scale(100); plain != 3.5 || wrong != 350 {
		t.Errorf("the scales are %v and %v, want 3.5 and 350", plain, wrong)
	}
}
