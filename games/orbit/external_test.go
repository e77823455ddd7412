package orbit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/games"
)

// A script is a fake program that gives its replies in order, and then repeats the last
// one. An empty reply means that the program exits.
type script struct {
	replies []string
	pause   time.Duration
	heard   []string
	limits  []time.Duration
}

func (s *script) Send(text []byte) { s.heard = append(s.heard, string(text)) }

func (s *script) Receive(_ context.Context, limit time.Duration) ([]byte, error) {
	reply := s.replies[min(len(s.limits), len(s.replies)-1)]
	s.limits = append(s.limits, limit)
	time.Sleep(min(s.pause, limit))
	switch {
	case s.pause > limit:
		return nil, errors.New("it was late")
	case reply == "":
		return nil, errors.New("it has exited")
	}
	return []byte(reply), nil
}

func (s *script) player() games.Player { return games.Player{Name: "script", Link: s} }

func says(replies ...string) *script { return &script{replies: replies} }

const (
	noKeys = `{"keys":[]}`
	plain  = `{"design":[400,0,0,4]}`
	idle   = `{"cmds":[]}`
)

func TestTheProtocol(t *testing.T) {
	attack := says(`{"keys":[103652820,5]}`, `{"design":[10,20,3,1]}`, `{"cmds":[{"op":"thrust","ship":1,"vec":[2,0]},{"op":"detonate","ship":0}]}`)
	defence := says(`{"keys":[192496425430]}`, plain, idle)
	_, text := record(t, matchOf(1, 2, attack.player(), defence.player()))
	lines := strings.SplitAfter(text, "\n")
	want := []string{
		`{"protocol":1,"role":"attacker","max_ticks":2,"planet":{"radius":16,"safe":128}}` + "\n",
		`{"budget":512,"heat_cap":64,"max_thrust":2,"defender":[400,0,0,4]}` + "\n",
		lines[1], lines[2],
		`{"winner":"defender"}` + "\n",
	}
	if !slices.Equal(attack.heard, want) {
		t.Errorf("the attacker heard %q, want %q", attack.heard, want)
	}
	if want := `{"budget":448,"heat_cap":128,"max_thrust":1,"defender":null}` + "\n"; defence.heard[1] != want {
		t.Errorf("the defender heard %q", defence.heard[1])
	}
	if want := []time.Duration{10 * time.Second, time.Second, time.Second, time.Second}; !slices.Equal(attack.limits, want) {
		t.Errorf("the limits are %v", attack.limits)
	}
	if end := checked(t, text).states[2]; !end[0].alive() || end[1].fuel != 6 {
		t.Errorf("the ships end as %+v", end)
	}
}

func TestForfeits(t *testing.T) {
	for want, replies := range map[string][]string{
		"on joining: it has exited":                       {""},
		`on joining: it replied "hi": it is not a JSON`:   {"hi"},
		"keys is missing":                                 {"{}"},
		"design must be a list of 4 numbers":              {noKeys, `{"design":[1,2,3]}`},
		"[511,0,0,1] costs 513, and the":                  {noKeys, `{"design":[511,0,0,1]}`},
		"has no core":                                     {noKeys, `{"design":[9,0,0,0]}`},
		"has a negative stat":                             {noKeys, `{"design":[900,0,-50,1]}`},
		"want a whole number of 32 bits":                  {noKeys, `{"design":[0,4611686018427387904,0,1]}`},
		"at tick 1: it has exited":                        {noKeys, plain, idle, ""},
		"cmds is missing":                                 {noKeys, plain, "{}"},
		"it is not valid JSON":                            {noKeys, plain, `{"cmds":[`},
		`must be thrust, split, detonate or shoot, not "`: {noKeys, plain, `{"cmds":[{"op":"warp","ship":0}]}`},
		"target must be a list of 2 numbers":              {noKeys, plain, `{"cmds":[{"op":"shoot","ship":0,"target":[null,1],"power":1}]}`},
		"ship is missing":                                 {noKeys, plain, `{"cmds":[{"op":"detonate"}]}`},
	} {
		for seat := range 2 {
			match := matchOf(1, 20, rgbWith(t, nil), rgbWith(t, nil))
			match.Players[seat] = says(replies...).player()
			result, text := record(t, match)
			loser, winner := result.Standings[seat], result.Standings[1-seat]
			if !strings.Contains(loser.Forfeit, want) || loser.Rank != 2 || loser.Merit != 0 || winner != (games.Standing{Rank: 1, Merit: 1}) {
				t.Errorf("seat %d: the result is %+v, want a forfeit with %q", seat, result, want)
			}
			if outcome := checked(t, text).Outcome(); !strings.Contains(outcome, want) {
				t.Errorf("the outcome is %q, want %q in it", outcome, want)
			}
		}
	}
}

func TestNobodyWinsIfBothForfeit(t *testing.T) {
	result, text := record(t, matchOf(1, 20, says("").player(), says("?").player()))
	if outcome := checked(t, text).Outcome(); result.Standings[0].Rank == 1 || result.Standings[1].Rank == 1 || !strings.HasPrefix(outcome, "nobody won") {
		t.Errorf("the result is %+v: %s", result, outcome)
	}
}

func TestEachProgramHasItsOwnClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := says(idle)
		quick := says(idle)
		slow.pause, quick.pause = 900*time.Millisecond, 300*time.Millisecond
		d, err := seatPlayers(matchOf(1, tournamentTicks, slow.player(), quick.player()))
		if err != nil {
			t.Fatal(err)
		}
		d.fight(t.Context(), inVoid(shipAtRest(0, defender, vec{}, stats{cores: 1}), shipAtRest(1, attacker, vec{}, stats{cores: 1})), nil)
		wantError(t, cmp.Or(d.forfeits[defender], d.forfeits[attacker]), "at tick 133: it used up its 2 minutes")
		if left := d.players[defender].(*externalPlayer).timeLeft; left != matchTime-134*quick.pause {
			t.Errorf("the quick one has %v left", left)
		}
	})
}
