package honeycomb

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

const farPivot = `{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": -1000}}`

func TestWideBoardsKeepTheContract(t *testing.T) {
	testenv.Slow(t)
	gametest.Run(t, New(), well(maskBits+1, 5, 8, pair), well(4, 6, 8, farPivot))
}

func TestBoardsOfAnyWidthArePlayedWell(t *testing.T) {
	for name, c := range map[string]struct {
		file    games.File
		cleared int
	}{
		"one column too many": {well(maskBits+1, 6, 3*maskBits, dot), 2},
		"pairs":               {well(200, 6, 150, pair), 1},
		"the largest":         {well(maxSide, maxSide, 2, pair), 0},
		"a far pivot":         {well(4, 6, 20, farPivot), 3},
	} {
		p, err := game{}.Load(t.Context(), games.Source{File: c.file, Part: "0"})
		check(t, err)
		s := p.(games.Playable).NewSimulator(games.Weights{}).Start().(*wideState)
		var trace []games.Move
		for !s.Done() {
			trace = append(trace, s.Choices(nil)[0].Move)
			s.Apply(trace[len(trace)-1])
		}
		answer := s.sim.Answer(trace)
		verdict, err := p.Judge(t.Context(), answer)
		cleared := s.scene.referee.cleared
		if err != nil || verdict.Score != scoreOf(s) || verdict.Outcome != "finished" || cleared < c.cleared || !strings.Contains(string(answer), "ei!") {
			t.Errorf("%s: the state has %d and %d cleared rows, and the judge gives %+v, %v", name, scoreOf(s), cleared, verdict, err)
		}
	}
}

// Both simulators take a narrow board, so each can check the other.
func TestTheWideStateEqualsTheTunedOne(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 5))
		p := load(t, randomFile(random), 5, phraseLists[seed%uint64(len(phraseLists))]...)
		tuned := p.NewSimulator(games.Weights{}).Start().(*state)
		s := p.asWide().NewSimulator(games.Weights{}).Start().(*wideState)
		var trace []games.Move
		for !s.Done() {
			move := games.Move("pbdkal"[random.IntN(6)])
			var predicted float64
			if random.IntN(2) == 0 {
				choices := s.Choices(nil)
				choice := s.choices[random.IntN(len(choices))]
				move = choice.move
				var cells []cell
				for _, member := range s.sim.router.unit.members(choice.at) {
					cells = append(cells, cell{choice.at.x + member.x, choice.at.y + member.y})
				}
				predicted, _ = s.sim.evaluator.with(s.scene.referee.full, cells)
			}
			played, locked, hadFullRow := len(s.scene.answer), tuned.locked, slices.Contains(tuned.rows, tuned.sim.inside)
			s.Apply(move)
			trace = append(trace, move)
			for _, char := range s.scene.answer[played:] {
				tuned.enter(char)
			}
			s.sim.evaluator.load(s.scene.referee.full)
			want := tuned.sim.evaluator.board(tuned.rows)
			if scoreOf(s) != tuned.score || s.Done() != tuned.over || math.Abs(s.sim.evaluator.total-want) > 1e-6 {
				t.Fatalf("seed %d: after %q, it has %d and %v, want %d and %v", seed, s.scene.answer, scoreOf(s), s.sim.evaluator.total, tuned.score, want)
			}
			if !isCharacter(move) && (tuned.locked != locked+1 || !hadFullRow && math.Abs(predicted-want) > 1e-6) {
				t.Fatalf("seed %d: after %q, %d units have locked, and the board has %v, not %v", seed, s.scene.answer, tuned.locked, want, predicted)
			}
		}
		if got := officialScore(t, p, s.sim.Answer(trace)); got != scoreOf(s) {
			t.Fatalf("seed %d: the judge gives %d, and the state has %d", seed, got, scoreOf(s))
		}
	}
}
