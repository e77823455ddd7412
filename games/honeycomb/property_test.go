package honeycomb

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestContract(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 1))
	gametest.Run(t, New(), well(5, 6, 12, pair), randomFile(random), randomFile(random), randomFile(random))
}

// Placements, the baseline's moves and single characters are mixed, so that the
// router also starts from the middle of a fall.
func TestTheTunedStateEqualsTheJudge(t *testing.T) {
	testenv.Slow(t)
	const characters = "p'!.03bcefy2aghij4lmno 5dqrvz1kstuwx\n"
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 2))
		file := randomFile(random)
		phrases := phraseLists[seed%uint64(len(phraseLists))]
		p := load(t, file, 5, phrases...)
		sim := p.NewSimulator(games.Weights{})
		s := sim.Start().(*state)
		var trace []games.Move
		for !s.Done() {
			move := games.Move(characters[random.IntN(len(characters))])
			if kind := random.IntN(12); kind == 0 {
				move = repleteMove
			} else if kind < 5 {
				choices := s.Choices(nil)
				move = choices[random.IntN(len(choices))].Move
			}
			s.Apply(move)
			trace = append(trace, move)
		}

		// Another load has none of the routes in its cache.
		answer := load(t, file, 5, phrases...).NewSimulator(games.Weights{}).Answer(trace)
		verdict, err := p.Judge(t.Context(), answer)
		if err != nil || verdict.Score != s.score || string(answer) != string(sim.Answer(trace)) {
			t.Fatalf("seed %d: the state has %d, and the judge gives %+v, %v to %q on %s", seed, s.score, verdict, err, answer, file.Data)
		}
		h := p.newReferee()
		for _, char := range answer {
			check(t, h.play(char))
		}
		for y, row := range h.full {
			for x, full := range row {
				if s.rows[y].has(s.sim.margin+x) != full || !h.over {
					t.Fatalf("seed %d: the games differ at %d, %d after %q on %s", seed, x, y, answer, file.Data)
				}
			}
		}
	}
}

func TestBothRefuseTheSameCharacters(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 3))
		p := load(t, randomFile(random), 5)
		s := p.NewSimulator(games.Weights{}).Start().(*state)
		h := p.newReferee()
		for range 300 {
			char := "pbpbdkdkal#"[random.IntN(11)]
			_, legal := s.enter(char)
			if err := h.play(char); legal != (err == nil) {
				t.Fatalf("seed %d: the state finds %q legal: %t; the judge says %v", seed, char, legal, err)
			}
		}
	}
}

func TestEveryPlacementIsFound(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(200) {
		s := load(t, randomFile(rand.New(rand.NewPCG(seed, 4))), 5).NewSimulator(games.Weights{}).Start().(*state)
		if s.over {
			continue
		}
		want := map[pose]bool{}
		seen := map[pose]bool{s.falling: true}
		for queue := []pose{s.falling}; len(queue) > 0; queue = queue[1:] {
			for c := moveWest; c <= turnCounterClockwise; c++ {
				if next := queue[0].after(c, s.shape().period); !s.fits(next) {
					want[queue[0]] = true
				} else if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		r := &s.sim.router
		got := map[pose]bool{}
		r.findReachable(s)
		for y := s.falling.y; y <= r.lastRow(); y++ {
			for rotation := range s.shape().period {
				for x := range maskBits {
					if r.lockable(y, rotation).has(x) {
						got[pose{y, x, rotation}] = true
					}
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d: found %v, want %v", seed, slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))
		}
	}
}

func FuzzRestore(f *testing.F) {
	sim := load(f, well(5, 6, 12, pair), 0).NewSimulator(games.Weights{})
	f.Add(replay(sim, []games.Move{'a', 'p', 'd'}).AppendSnapshot(nil))
	f.Fuzz(func(_ *testing.T, snapshot []byte) {
		if s, err := sim.Restore(snapshot); err == nil && !s.Done() {
			s.Apply(s.Choices(nil)[0].Move)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(well(5, 6, 12, pair).Data, []byte("ei!aall"))
	f.Fuzz(func(t *testing.T, data, answer []byte) {
		p, err := game{}.Load(t.Context(), games.Source{File: games.File{Data: data}, Part: "0"})
		if err != nil {
			return
		}
		judged := officialScore(t, p, answer)
		if p, ok := p.(*playable); ok {
			sim := p.NewSimulator(games.Weights{})
			if trace, err := sim.Trace(answer); err == nil && scoreOf(replay(sim, trace)) != judged {
				t.Errorf("the state differs from the judge's %d", judged)
			}
		}
	})
}
