package orbit

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// changes are values of rgb's parameters, by name.
type changes map[string]float64

var (
	halves  = changes{"defender_fuel": 256, "defender_cooling": 0, "defender_cores": 96, "split_share": 0.5, "defender_reserve": 4}
	thrifty = changes{"attacker_fuel": 50, "attacker_laser": 64, "attacker_cooling": 17, "thrift": 1, "push_cost": 60, "attacker_reserve": 60, "exact_damage": 1}
)

func rgbWith(tb testing.TB, changed changes) games.Player {
	tb.Helper()
	parameters := rgbParameters()
	values := games.Defaults(parameters)
	for name, value := range changed {
		i := slices.IndexFunc(parameters, func(p games.Parameter) bool { return p.Name == name })
		if i < 0 {
			tb.Fatalf("there is no parameter %s", name)
		}
		values[i] = value
	}
	return games.Player{Name: rgbName, Bot: rgbName, Values: values}
}

func matchOf(seed uint64, ticks int, attack, defence games.Player) games.Match {
	return games.Match{Seed: seed, Players: []games.Player{attack, defence}, Conditions: []int{ticks}}
}

func play(tb testing.TB, match games.Match) games.Result {
	tb.Helper()
	result, err := game{}.Play(tb.Context(), match)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func record(tb testing.TB, match games.Match) (games.Result, string) {
	tb.Helper()
	var text bytes.Buffer
	match.Record = &text
	result := play(tb, match)
	return result, text.String()
}

func read(tb testing.TB, text string) *recording {
	tb.Helper()
	file := games.File{Name: "match.jsonl", Data: []byte(text)}
	if !(game{}).RecogniseRecording(file) {
		tb.Fatal("the recording is not recognised")
	}
	rec, err := game{}.ReadRecording(tb.Context(), file)
	if err != nil {
		tb.Fatal(err)
	}
	return rec.(*recording)
}

// checked reads a recording that must follow the rules.
func checked(tb testing.TB, text string) *recording {
	tb.Helper()
	rec := read(tb, text)
	if _, err := rec.Check(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	return rec
}

func wantError(tb testing.TB, err error, part string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		tb.Errorf("the error is %v, want one with %q", err, part)
	}
}

// shipAtRest makes a ship at rest, with both bonus keys.
func shipAtRest(id int, r role, at vec, made stats) ship {
	return ship{id: id, role: r, body: body{pos: at}, stats: made, limits: limitsFor(heatKey, thrustKey)}
}

func inVoid(ships ...ship) *battle { return newBattle(emptySpace, 0, tournamentTicks, ships) }

func inOrbit(ships ...ship) *battle {
	return newBattle(duelSpace, 0, tournamentTicks, ships)
}

func thrust(id, x, y int) command       { return command{op: opThrust, ship: id, vec: vec{x, y}} }
func split(id int, child stats) command { return command{op: opSplit, ship: id, child: child} }
func detonate(id int) command           { return command{op: opDetonate, ship: id} }
func shoot(id, x, y, power int) command {
	return command{op: opShoot, ship: id, vec: vec{x, y}, power: power}
}
