package cephalopods

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

func sharedCase(tb testing.TB, number int, ending string) string {
	tb.Helper()
	data, err := os.ReadFile(testenv.Shared(tb, "games", "cephalopods", "cases", fmt.Sprintf("%02d.%s", number, ending)))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func enter(tb testing.TB, input io.Reader, args ...string) (string, error) {
	var out strings.Builder
	err := game{}.Enter(tb.Context(), games.Entry{Args: args, Stdin: input, Stdout: &out})
	return out.String(), err
}

func TestThePublicCases(t *testing.T) {
	for number := 1; number <= 12; number++ {
		if got, err := enter(t, strings.NewReader(sharedCase(t, number, "in"))); err != nil || got != strings.TrimSpace(sharedCase(t, number, "out"))+"\n" {
			t.Errorf("case %d gives %q, %v", number, got, err)
		}
	}
}

func TestTheEmptyBoard(t *testing.T) {
	testenv.Slow(t)
	for depth, want := range map[int]uint32{1: 111111111, 2: 704035952, 40: 503115192} {
		for _, threads := range []int{1, 3} {
			if got, err := newCounter(fastestKernel(), threads).sum(t.Context(), puzzle{depth: depth}); err != nil || got != want {
				t.Errorf("depth %d on %d threads gives %d, %v", depth, threads, got, err)
			}
		}
	}
}

// bruteForce plays every game by the judge's rules.
func bruteForce(p position) (sum uint32) {
	if p.over() {
		return uint32(p.hash())
	}
	for cell := range places {
		for _, t := range p.turnsAt(cell) {
			next, _ := p.after(t)
			sum += bruteForce(next)
		}
	}
	return sum
}

// randomPuzzle has small dice more often than large ones, since those get captured.
func randomPuzzle(random *rand.Rand, maxDepth int) puzzle {
	p := puzzle{depth: random.IntN(maxDepth + 1)}
	highest := 1 + random.IntN(maxDie)
	for cell := range p.cells {
		p.cells[cell] = random.IntN(highest + 1)
	}
	return p
}

func TestEveryWayToCountAgreesWithBruteForce(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		p := randomPuzzle(random, 5)
		want := bruteForce(position{puzzle: p}) & answerMask
		for _, k := range []kernel{portableKernel(), fastestKernel()} {
			c := newCounter(k, 1+random.IntN(3))
			c.minBoardsPerThread = 2
			if got, err := c.sum(t.Context(), p); err != nil || got != want {
				t.Fatalf("%+v with %T on %d threads gives %d, %v, want %d", p, k, len(c.workers), got, err, want)
			}
		}
	}
}

func TestTheKernelsAreEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var parents shard
	for range 20_000 {
		var c counts
		for i := range c {
			c[i] = random.Uint32()
		}
		parents.boards = append(parents.boards, pack(randomPuzzle(random, 0).cells))
		parents.counts = append(parents.counts, c)
	}
	var workers [2]worker
	for i, k := range []kernel{portableKernel(), fastestKernel()} {
		workers[i].current = parents
		(&counter{kernel: k}).advanceAlone(&workers[i])
		k.addFinals(&workers[i].finals, workers[i].next.shard, true)
	}
	if a, b := &workers[0], &workers[1]; len(a.next.boards) < 20_000 || a.finals != b.finals ||
		!slices.Equal(a.next.boards, b.next.boards) || !slices.Equal(a.next.counts, b.next.counts) {
		t.Errorf("they differ, with %d and %d children", len(a.next.boards), len(b.next.boards))
	}
}

func TestACaseAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"1\n5 5 5\n0 0 5\n5 5 5", "\uFEFF1\r\n5 5 5 \r\n\r\n0\t0\t5\r\n5 5 5\r\n\r\n", "1\r5 5 5\r0 0 5\r5 5 5\r",
		"\xff\xfe" + strings.Join(strings.Split("1\r\n5 5 5\r\n0 0 5\r\n5 5 5\r\n", ""), "\x00") + "\x00",
	} {
		if got, err := enter(t, iotest.OneByteReader(strings.NewReader(text)), "--threads", "1"); got != "36379286\n" || !New().Recognise(games.File{Data: []byte(text)}) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	neverClosed := io.MultiReader(strings.NewReader("1\n5 5 5\n0 0 5\n5 5 5\n"), iotest.ErrReader(io.ErrNoProgress))
	if got, err := enter(t, neverClosed); got != "36379286\n" {
		t.Errorf("an input that stays open gives %q, %v", got, err)
	}
}

func TestBadInputNamesItsLine(t *testing.T) {
	cutWithinADie := strings.Repeat("\n", maxCaseBytes-19) + "1\n0 0 0\n0 0 0\n0 0 55\n"
	for text, says := range map[string]string{
		"":                                "it is empty",
		"deep\n":                          `line 1: the depth "deep" is not`,
		"-1\n0 0 0\n0 0 0\n0 0 0\n":       `line 1: the depth "-1" is not`,
		"1\n0 0 0\n\n0 7 0\n0 0 0\n":      `line 4: "7" is not a die`,
		"1\n000\n0 0 0\n0 0 0\n":          "line 2: a row is three numbers",
		cutWithinADie:                     "it goes on for 4096 bytes",
		"1\n0 0 0\n0 0 0\n":               "line 4: row 3 is missing",
		"1\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n": "line 5: it is one too many",
	} {
		if _, err := enter(t, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "standard input: "+says) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	var cases []puzzle
	for number := 1; number <= 12; number++ {
		p, _ := parsePuzzle([]byte(sharedCase(b, number, "in")))
		cases = append(cases, p)
	}
	for _, run := range []struct {
		name    string
		kernel  kernel
		threads int
		puzzles []puzzle
	}{
		{"cases", fastestKernel(), 1, cases},
		{"empty", fastestKernel(), 1, []puzzle{{depth: 40}}},
		{"empty/two_threads", fastestKernel(), 2, []puzzle{{depth: 40}}},
		{"empty/portable", portableKernel(), 1, []puzzle{{depth: 40}}},
	} {
		b.Run(run.name, func(b *testing.B) {
			for b.Loop() {
				for _, p := range run.puzzles {
					if _, err := newCounter(run.kernel, run.threads).sum(b.Context(), p); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
