package lifter

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestHashCoversTheFutureAndNoMore(t *testing.T) {
	const room = "R \\#W\n  ###\n#####\n\n"
	for _, test := range []struct {
		name, text, one, other string
		equal                  bool
	}{
		{"the turn and the last command", room + "Growth 0", "", "RDLU", true},
		{"the robot", room + "Growth 0", "R", "D", false},
		{"dug earth", "R.\\\n...", "WW", "RL", false},
		{"razors", room + "Razors 1", "W", "S", false},
		{"the wet count", room + "Water 3", "W", "WW", false},
		{"still water", room + "Water 2", "DU", "DWWU", true},
		{"rising water", room + "Flooding 9", "W", "WW", false},
		{"water too slow to rise", room + "Flooding 15", "W", "WW", true},
		{"the beards' phase", room + "Growth 3", "W", "WW", false},
		{"a whole cycle of the beards", room + "Growth 3", "W", "WWWW", true},
		{"beards too slow to grow", room + "Growth 16", "W", "WW", true},
		{"beards that are gone", "RW\\.\n\nGrowth 3\nRazors 1", "S", "SW", true},
		{"a lift about to open", "R.L", "", "W", false},
		{"the cap", "R.\\", "WW", "WWW", false},
	} {
		sim := defaultSimulator(load(t, test.text))
		if equal := after(t, sim, test.one).Hash() == after(t, sim, test.other).Hash(); equal != test.equal {
			t.Errorf("%s: hashes equal is %v, want %v", test.name, equal, test.equal)
		}
	}
}

func TestDifferentGridsHashDifferently(t *testing.T) {
	sim := defaultSimulator(load(t, readFile(t, examples+"quarry.map")))
	rng := xorshift(1)
	pictures := map[uint64]string{}
	for s := sim.newState(); len(pictures) < 50_000; {
		s.Apply(rng.pick(s.Choices(nil)))
		if s.Done() {
			s = sim.newState()
		}
		// Even a part of the hash must do, as tables index by one.
		key := s.Hash() & (1<<44 - 1)
		picture := s.picture()
		if earlier, met := pictures[key]; met && earlier != picture {
			t.Fatalf("one hash for\n%s\nand\n%s", earlier, picture)
		}
		pictures[key] = picture
	}
}

func TestTraceStopsWhereTheGameDoes(t *testing.T) {
	sim := defaultSimulator(load(t, "R\\L\n..."))
	for answer, want := range map[string]string{
		"":           "\n",
		"LUDWS":      "LUDWS\n",
		"D xU\r\n":   "DU\n",
		"RARR":       "R\n",
		"RRLL":       "RR\n",
		"WWWWWWWWWW": "WWWWWW\n",
	} {
		trace, err := sim.Trace([]byte(answer))
		if got := string(sim.Answer(trace)); err != nil || got != want {
			t.Errorf("%q: got %q and %v, want %q", answer, got, err, want)
		}
	}
}

func TestUnknownMoveIsAWait(t *testing.T) {
	sim := defaultSimulator(load(t, fullMap))
	s := sim.newState()
	s.Apply(99)
	if answer := sim.Answer([]games.Move{99}); string(answer) != "W\n" || s.progress != after(t, sim, "W").progress {
		t.Errorf("got the answer %q and %+v", answer, s.progress)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	for name, text := range map[string]string{"small": readFile(t, examples+"expedition.map"), "huge": hugeMap("W")} {
		sim := defaultSimulator(load(t, text))
		start := sim.Start()
		current := sim.Start()
		next := sim.Start()
		var choices []games.Choice
		var snapshot []byte
		// The run that AllocsPerRun discards grows the lists to their full size.
		allocations := testing.AllocsPerRun(1, func() {
			rng := xorshift(1)
			current.CopyFrom(start)
			for range 100 {
				next.CopyFrom(current)
				choices = next.Choices(choices[:0])
				next.Apply(rng.pick(choices))
				if next.Done() {
					next.CopyFrom(start)
				}
				next.Hash()
				current, next = next, current
			}
			snapshot = current.AppendSnapshot(snapshot[:0])
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations in 100 steps", name, allocations)
		}
	}
}

func TestCopyLeavesEqualPagesAlone(t *testing.T) {
	original := newPaged(make([]byte, 10*groupSize+1))
	duplicate := original.clone()
	last := uint(len(original.data) - 1)
	original.set(5, 1, 1)
	original.set(last, 2, 1)
	duplicate.set(3*groupSize, 3, 2)
	// Unstamped bytes show which pages the copy skips.
	duplicate.data[pageSize] = 9
	duplicate.data[groupSize] = 9

	duplicate.copyFrom(&original)

	want := slices.Clone(original.data)
	want[pageSize] = 9
	want[groupSize] = 9
	if !slices.Equal(duplicate.data, want) {
		t.Error("the copy missed a page that differs, or wrote one that does not")
	}
}

func TestPlaceSetGivesBackWhatWasAdded(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, limit := range []int{1, 8, 9, 64, 65, 513, 100_000} {
		set := newPlaceSet(limit)
		for range 3 {
			want := []place{place(limit - 1)}
			for range 20 {
				want = append(want, place(rng.IntN(limit)))
			}
			for _, at := range want {
				set.add(at, 1)
			}
			slices.Sort(want)
			if got, want := set.drain(nil, 1), slices.Compact(want); !slices.Equal(got, want) {
				t.Errorf("limit %d: got %v, want %v", limit, got, want)
			}
		}
	}
}

func TestFourMillionCellsArePlayable(t *testing.T) {
	row := strings.Repeat(".", 2000) + "\n"
	s := after(t, defaultSimulator(load(t, "R\\L"+row[3:]+strings.Repeat(row, 1999))), "RR")
	if score, _ := s.Score(); score != 73 {
		t.Errorf("got the score %d, want 73", score)
	}
}
