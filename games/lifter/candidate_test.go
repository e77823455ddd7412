package lifter

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// Every change is kept or undone at random, so the routes vary far more than in a real
// search.
func TestACandidateAlwaysScoresWhatTheJudgeSays(t *testing.T) {
	testenv.Slow(t)
	rng := rand.New(rand.NewPCG(7, 7))
	for round := range 400 {
		width := 4 + rng.IntN(11)
		height := 2 + rng.IntN(9)
		if round%50 == 0 {
			width = 100
			height = 80 // Too large for a distance table or an analysis.
		}
		text := randomMap(rng, width, height)
		p := load(t, text)
		start := make([]byte, rng.IntN(2)*rng.IntN(60))
		for i := range start {
			start[i] = moveLetters[rng.IntN(len(moveLetters))]
		}
		candidate, err := p.NewCandidate(start, New().Info().DefaultWeights(), rng)
		if err != nil {
			t.Fatal(err)
		}
		for range 150 {
			fitness := candidate.Merit()
			answer := candidate.Answer()
			candidate.Change(fitness - 100*rng.Float64())
			score, _ := candidate.Score()
			if verdict, err := p.Judge(t.Context(), candidate.Answer()); err != nil || verdict.Score != score {
				t.Fatalf("%s claims %d; the judge says %d, %v, in\n%s", candidate.Answer(), score, verdict.Score, err, text)
			}
			if rng.IntN(3) == 0 {
				candidate.Undo()
				if candidate.Merit() != fitness || string(candidate.Answer()) != string(answer) {
					t.Fatalf("undoing gives %s, not %s, in\n%s", candidate.Answer(), answer, text)
				}
			}
		}
	}
}

func TestCheckpointsOutlastARouteThatOutgrowsThem(t *testing.T) {
	p := newBuilder(t, hugeMap(""), 1)
	p.reset(waypoint{at: p.robot})
	start := turn{at: p.robot, gridHash: p.gridHash}
	p.finishGreedily(2000)
	route := routeLog{turns: append([]turn{start}, p.log.turns...)}
	saved := newCheckpoints(p.sim)
	if int(route.lastTurn()) < 2*saved.maxStates*minStride {
		t.Fatalf("a route of %d turns does not outgrow %d checkpoints", route.lastTurn(), saved.maxStates)
	}
	for i := range int32(300) {
		turn := p.rng.Int32N(route.lastTurn()*(i+1)/300 + 1)
		saved.restore(p.state, &route, turn)
		if p.gridHash != route.turns[turn].gridHash || p.turn != turn {
			t.Fatalf("turn %d is restored wrongly, with a stride of %d", turn, saved.stride)
		}
	}
}

func TestAChangeIsShortWhenEveryTurnMovesManyRocks(t *testing.T) {
	const width, falling = 400, 150
	row := func(cells string) string { return strings.Repeat(cells, width/len(cells)) + "\n" }
	text := "R" + row("\\")[1:] + row("#") + strings.Repeat(row("*")+row(" "), falling) + strings.Repeat(row(" "), 500)
	candidate, err := load(t, text).NewCandidate(nil, New().Info().DefaultWeights(), rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	steps := candidate.Change(0)
	if moves := len(candidate.Answer()); moves < 10 || moves > width/2 || steps > 2*greedyWork {
		t.Errorf("the first change made %d moves for %d steps", moves, steps)
	}
}
