package guest

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func loadProblem(t *testing.T, options Options, text string) *Problem {
	options.Megabytes = 64
	module := must(Compile(t.Context(), options))
	t.Cleanup(func() { _ = module.Close(t.Context()) })
	return must(module.Load(t.Context(), games.File{Data: []byte(text)}))
}

func TestCandidatesAndCrossoverLeaveNoInstance(t *testing.T) {
	testenv.Slow(t)
	cities := filepath.Join(t.TempDir(), "cities")
	if err := os.WriteFile(cities, []byte("0 0 9 1 4 7 2 30 15 8 20 20"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := loadProblem(t, Options{Path: wasmtest.C(t, "../testdata/tour.cpp"), Assets: map[string]string{"cities": cities}}, "cities")
	if !p.Abilities().Crossable {
		t.Error("it is not Crossable")
	}
	random := rand.New(rand.NewPCG(1, 0))
	var live []games.Candidate
	var answers [][]byte
	for range 32 {
		c := must(p.NewCandidate(nil, games.Weights{}, random))
		c.Change(math.Inf(-1))
		live = append(live, c)
		answers = append(answers, c.Answer())
	}
	for i, c := range live {
		child := must(p.Cross(answers[i], answers[0], random))
		must(p.Judge(t.Context(), child))
		if !bytes.Equal(c.Answer(), answers[i]) {
			t.Errorf("candidate %d is %q, not %q", i, c.Answer(), answers[i])
		}
		c.(interface{ Close() }).Close()
	}
	if _, err := p.Cross([]byte("0"), answers[0], random); !errors.Is(err, games.ErrInvalid) {
		t.Errorf("crossing an invalid answer: %v", err)
	}
	if len(p.instances) != 0 {
		t.Errorf("%d instances are left", len(p.instances))
	}
}

func TestOneCallNamesAllChoices(t *testing.T) {
	testenv.Slow(t)
	name := func(cell, colour, size uint64) uint64 { return cell<<32 | colour<<16 | size }
	for _, language := range []string{"c", "rust"} {
		p := loadProblem(t, Options{Path: wasmtest.Template(t, language)}, "1122233\n")
		simulator := p.NewSimulator(games.Weights{})
		first, second := simulator.Start(), simulator.Start()
		choices := first.Choices(nil)
		second.Apply(choices[0].Move)
		check := func(state games.State, choices []games.Choice, wantCalls uint64, want ...uint64) {
			t.Helper()
			before := p.module.begun
			var names []uint64
			for _, choice := range choices {
				names = append(names, state.(games.Named).MoveName(choice.Move))
			}
			if calls := p.module.begun - before; !slices.Equal(names, want) || calls != wantCalls {
				t.Errorf("%s: %d calls give %x, not %d and %x", language, calls, names, wantCalls, want)
			}
		}
		// The first time, it also allocates. The last time, it must list the choices again.
		check(first, choices, 2, name(2, 1, 2), name(6, 2, 3), name(12, 3, 2))
		check(second, second.Choices(nil), 1, name(2, 2, 3), name(8, 3, 2))
		check(first, choices, 2, name(2, 1, 2), name(6, 2, 3), name(12, 3, 2))
	}
}

func TestAModuleOfVersion1HasNoNewAbilities(t *testing.T) {
	const folder = "../../../../e2e/testdata/version1/ladder/"
	p := loadProblem(t, Options{Path: folder + "ladder.wasm", Assets: map[string]string{"factor": folder + "factor"}}, "31415")
	if _, named := p.NewSimulator(games.Weights{}).Start().(games.Named); named || p.Abilities().Crossable {
		t.Errorf("Named is %v, and its abilities are %+v", named, p.Abilities())
	}
}
