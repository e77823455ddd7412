package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/cli"
	"github.com/evofarm/evofarm/internal/testenv"
)

const grid = "cities/grid.cities"

func TestContract(t *testing.T) {
	data, err := os.ReadFile(grid)
	if err != nil {
		t.Fatal(err)
	}
	gametest.Run(t, salesman{}, games.File{Name: "grid.cities", Data: data},
		games.File{Name: "one.cities", Data: []byte("1 1")}, games.File{Name: "two.cities", Data: []byte("\uFEFF0 0\r\n3 4.5\r\n")})
}

// No two of the grid's 64 cities are nearer than 10, so no tour is shorter than 640.
func TestAnnealFindsAShortestTour(t *testing.T) {
	run := func(args ...string) string {
		var stdout, stderr strings.Builder
		if code := cli.Run(t.Context(), cli.Process{Args: args, Stdout: &stdout, Stderr: &stderr}, salesman{}); code != 0 {
			t.Fatalf("%s: exit code %d: %s", args[0], code, &stderr)
		}
		return stdout.String()
	}
	out := t.TempDir()
	run("solve", grid, "--strategy", "anneal", "--steps", "2000000", "--threads", "1", "--seed", "1", "--data", t.TempDir(), "--out", out)
	if score := run("score", grid, filepath.Join(out, "grid.tour")); score != "640.00\n" {
		t.Errorf("the tour's length is %s, want 640.00", score)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func load(tb testing.TB, name string, data []byte) *problem {
	return must(salesman{}.Load(tb.Context(), games.Source{File: games.File{Name: name, Data: data}}))(tb).(*problem)
}

// scatter puts cities in a square. In a small one, many are in the same place.
func scatter(tb testing.TB, count, side int, random *rand.Rand) *problem {
	var data []byte
	for range count {
		data = fmt.Appendln(data, random.IntN(side), random.IntN(side))
	}
	return load(tb, "p.cities", data)
}

func forSmallProblems(t *testing.T, check func(p *problem, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(1, 0))
	for count := 1; count <= 40; count++ {
		for _, side := range []int{1, 3, 1000} {
			check(scatter(t, count, side, random), random)
		}
	}
}

func TestNeighboursAreTheNearest(t *testing.T) {
	forSmallProblems(t, func(p *problem, _ *rand.Rand) {
		for city, got := range p.neighbours() {
			others := slices.Delete(p.allCities(), city, city+1)
			slices.SortFunc(others, p.byDistanceFrom(city))
			want := others[:min(neighbourCount, len(others))]
			if slices.CompareFunc(got, want, p.byDistanceFrom(city)) != 0 || slices.Contains(got, city) {
				t.Fatalf("in %v, city %d has the neighbours %v, not %v", p.cities, city, got, want)
			}
		}
	})
}

func TestChangesKeepTheLengthAndCanBeUndone(t *testing.T) {
	forSmallProblems(t, func(p *problem, random *rand.Rand) {
		candidate := must(p.NewCandidate(nil, games.Weights{}, random))(t)
		for range 300 {
			before := candidate.Answer()
			candidate.Change(math.Inf(-1))
			if random.IntN(2) == 0 {
				candidate.Undo()
				if !bytes.Equal(candidate.Answer(), before) {
					t.Fatalf("Undo gives %q, not %q", candidate.Answer(), before)
				}
			}
			if score, _ := candidate.Score(); score != must(p.Judge(t.Context(), candidate.Answer()))(t).Score {
				t.Fatalf("in %v, %q does not have the length %d", p.cities, candidate.Answer(), score)
			}
		}
	})
}

func TestAChildIsATourAndNoLonger(t *testing.T) {
	forSmallProblems(t, func(p *problem, random *rand.Rand) {
		candidate := must(p.NewCandidate(nil, games.Weights{}, random))(t)
		for changes := range 60 {
			answer := candidate.Answer()
			length, _ := candidate.Score()
			for range changes % 12 {
				candidate.Change(math.Inf(-1))
			}
			child := must(p.Cross(answer, candidate.Answer(), random))(t)
			if must(p.Judge(t.Context(), child))(t).Score > length {
				t.Fatalf("in %v, %q is longer than its parent %q", p.cities, child, answer)
			}
		}
	})
}

func TestAChildHasTheBestOfBothParents(t *testing.T) {
	p := load(t, "p.cities", []byte("0 0\n1 0\n2 0\n3 0\n4 0\n4 1\n3 1\n2 1\n1 1\n0 1"))
	for _, mate := range []string{"1 2 3 4 5 6 8 7 9 10", "7 8 6 5 4 3 2 1 10 9"} {
		child := must(p.Cross([]byte("1 3 2 4 5 6 7 8 9 10"), []byte(mate), nil))(t)
		if length := must(p.Judge(t.Context(), child))(t).Score; length != 1000 {
			t.Errorf("with %s, the child %q has the length %d", mate, child, length)
		}
	}
}

const triangle = "NAME: t\nDIMENSION : 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n 2 2.5e0 6\n3 0 6.2\nEOF\n"

func TestTSPLIBRoundsEachEdge(t *testing.T) {
	for text, want := range map[string]int64{
		triangle: 1600,
		"\uFEFF" + strings.ReplaceAll(triangle, "\n", " \r\n\r\n"): 1600,
		strings.Replace(triangle, "EUC", "CEIL", 1):                1700,
	} {
		if got := must(load(t, "t.tsp", []byte(text)).Judge(t.Context(), []byte("1 2 3")))(t).Score; got != want {
			t.Errorf("%q has the length %d, not %d", text, got, want)
		}
	}
}

func TestFaultsInTSPLIBAreNamed(t *testing.T) {
	for _, fault := range []struct{ old, replacement, want string }{
		{"EUC_2D", "GEO", `EDGE_WEIGHT_TYPE is "GEO"`},
		{": 3", ": 4", `DIMENSION is "4"`},
		{"NODE_COORD_SECTION", "", "has 0 cities"},
		{"NAME: t", "FIXED_EDGES_SECTION", "not supported"},
		{"3 0 6.2", "2 0 6.2", "line 7"},
		{"6.2", "NaN", "line 7"},
	} {
		file := games.File{Name: "t.tsp", Data: []byte(strings.Replace(triangle, fault.old, fault.replacement, 1))}
		if _, err := (salesman{}).Load(t.Context(), games.Source{File: file}); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("got %v, want it to say %s", err, fault.want)
		}
	}
}

func TestTSPLIBScoresAreTheReferees(t *testing.T) {
	contest := testenv.Shared(t, "contests", "tsp")
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Missing(t, "python3")
	}
	for _, name := range []string{"kroA100.tsp", "pcb442.tsp", "pr1002.tsp"} {
		path := filepath.Join(contest, "problems", name)
		p := load(t, name, must(os.ReadFile(path))(t))
		answer := writeOrder(rand.New(rand.NewPCG(1, 0)).Perm(len(p.cities)))
		tour := filepath.Join(t.TempDir(), "tour")
		if err := os.WriteFile(tour, answer, 0o600); err != nil {
			t.Fatal(err)
		}
		want := must(exec.CommandContext(t.Context(), "python3", filepath.Join(contest, "referee.py"), path, tour).Output())(t)
		if got := (salesman{}).Info().FormatScore(must(p.Judge(t.Context(), answer))(t).Score); got != strings.TrimSpace(string(want))+".00" {
			t.Errorf("%s: the length is %s, but the referee says %s", name, got, want)
		}
	}
}
