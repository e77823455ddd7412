package league_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A watchedTug notes the matches that it plays.
type watchedTug struct {
	toygame.Tug
	played []games.Match
}

func (w *watchedTug) Play(ctx context.Context, match games.Match) (games.Result, error) {
	match.Players = slices.Clone(match.Players)
	w.played = append(w.played, match)
	return w.Tug.Play(ctx, match)
}

type tunable interface {
	games.Problem
	games.Tunable
}

func load(t *testing.T, game league.Game, text string) tunable {
	t.Helper()
	file := games.File{Data: []byte(text)}
	problem, err := league.Load(game, file)
	if err != nil || !league.Recognise(game, file) {
		t.Fatalf("%s is not taken: %v", text, err)
	}
	return problem.(tunable)
}

func TestTheJudgeTakesOpponentsSeatsAndConditionsInTurn(t *testing.T) {
	game := &watchedTug{}
	p := load(t, game, `{"game": "tug", "tune": "steady", "matches": 40, "conditions": {"turns": [2, 3]},
		"opponents": ["idle", {"bot": "steady", "parameters": {"force": 9, "slips": 0}}]}`)
	verdict, err := p.Judge(t.Context(), p.Answer([]float64{1, 0}))
	if err != nil || verdict.Score != 50_00 || verdict.Outcome != "won 20 of 40" {
		t.Errorf("got %+v, %v", verdict, err)
	}
	lineUps := map[[2]float64]int{}
	turns := map[int]bool{}
	for _, match := range game.played {
		force := func(seat int) float64 { return append(slices.Clone(match.Players[seat].Values), 0)[0] }
		lineUps[[2]float64{force(0), force(1)}]++
		turns[match.Conditions[0]] = true
	}
	for _, lineUp := range [][2]float64{{1, 0}, {0, 1}, {1, 9}, {9, 1}} {
		if lineUps[lineUp] != 10 || !turns[2] || !turns[3] || len(turns) != 2 {
			t.Fatalf("the line-ups are %v, and the turns %v", lineUps, turns)
		}
	}
}

func TestTrialsNeverUseTheJudgesSeedsOrLowOnes(t *testing.T) {
	game := &watchedTug{Tug: toygame.Tug{Sided: true}}
	p := load(t, game, `{"game": "tug", "tune": "steady"}`)
	if _, err := p.Judge(t.Context(), p.Answer(games.Defaults(p.Parameters()))); err != nil {
		t.Fatal(err)
	}
	judges := game.played[0].Seed
	for _, seed := range []uint64{0, judges, 1<<30 - 1, math.MaxUint64} {
		game.played = nil
		// With nobody pulling, the left side wins.
		fitness, err := p.Try(t.Context(), games.Trial{Values: []float64{0, 0}, Champion: []float64{9, 1}, Seed: seed})
		if err != nil || fitness != 0.5 || len(game.played) != 2 || game.played[0].Players[1].Values[0] != 9 {
			t.Errorf("seed %d: fitness %v, %v, from %+v", seed, fitness, err, game.played)
		}
		if used := game.played[0].Seed; used < 1<<31 || used >= judges {
			t.Errorf("seed %d becomes %d", seed, used)
		}
	}
}

func TestParameterFiles(t *testing.T) {
	p := load(t, toygame.Tug{}, "\uFEFF{\"game\" : \"tug\",\r\n\"tune\": \"steady\"}")
	if values, err := p.Values(p.Answer([]float64{6.7, 1.0 / 3})); err != nil || !slices.Equal(values, []float64{7, 1.0 / 3}) {
		t.Errorf("got %v, %v", values, err)
	}
	if values, err := p.Values([]byte(`{"bot": "steady", "parameters": {"force": 2.0}}`)); err != nil || !slices.Equal(values, []float64{2, 0.5}) {
		t.Errorf("got %v, %v", values, err)
	}
	for answer, says := range map[string]string{
		``:                                   "it is empty",
		`{"bot": "idle"}`:                    "bot: it is idle, but the problem tunes steady",
		`{"game": "other", "bot": "steady"}`: `game: "other" is unknown`,
		`{"bot": "steady", "bot": "steady"}`: "bot: is given twice",
		`{"bot": "steady", "parameters": {"force": 2.5}}`:   "parameters.force: 2.5 is not a whole number from 0 to 9",
		`{"bot": "steady", "parameters": {"slips": "0,5"}}`: "parameters.slips: is not a number from 0 to 1",
	} {
		if _, err := p.Judge(t.Context(), []byte(answer)); !errors.Is(err, games.ErrInvalid) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

func TestBadProblemsNameTheField(t *testing.T) {
	for rest, says := range map[string]string{
		`"tune": "stedy"`:                                `tune: "stedy" is unknown; choose from steady, idle`,
		`"tune": "idle"`:                                 "tune: has no parameters",
		`"tune": "steady", "oponents": []`:               "oponents: is unknown",
		`"tune": "steady", "opponents": []`:              "opponents: is empty",
		`"tune": "steady", "opponents": ["idle", 3]`:     "opponents[1]: is not an object",
		`"tune": "steady", "seats": 3`:                   "seats: 3 is not 2",
		`"tune": "steady", "conditions": {"turns": [0]}`: "conditions.turns[0]: 0 is not",
		`"tune": "steady",` + "\n" + `"matches": 1, ,`:   "line 2: it is not valid JSON",
	} {
		if _, err := league.Load(toygame.Tug{}, games.File{Data: []byte(`{"game": "tug", ` + rest + `}`)}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", rest, err)
		}
	}
}
