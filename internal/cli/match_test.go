package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

const strongTug = `{"game": "tug", "bot": "steady", "parameters": {"force": 9, "slips": 0}}`

func TestMatchRotatesSeatsAndReportsRoles(t *testing.T) {
	inFolder(t, map[string]string{"strong.json": strongTug, "unnamed": "\uFEFF" + strongTug})
	table, _ := expect(t, 0, "match tug idle idle --games 10", toygame.Tug{Sided: true})
	contains(t, table, "idle 10 5 50.0% 23.7 to 76.3", "as left 5 5 100.0% 56.6 to 100.0", "as right 5 0 0.0% 0.0 to 43.4")
	for _, file := range []string{"strong.json", "unnamed"} {
		table, _ = expect(t, 0, "match tug steady "+file, toygame.Tug{})
		contains(t, table, file+" 100 100 100.0%")
	}
}

func TestMatchIsRepeatableOnAnyThreads(t *testing.T) {
	one, _ := expect(t, 0, "match tug steady --games 300 --seed 5 --threads 1 --with turns=3 --json", toygame.Tug{})
	many, _ := expect(t, 0, "match tug steady --games 300 --seed 5 --threads 7 --with turns=3 --json", toygame.Tug{})
	var got struct {
		Games, Turns int
		Bots         []struct{ Wins int }
	}
	if err := json.Unmarshal([]byte(one), &got); err != nil || one != many {
		t.Fatalf("%v\n%s\n%s", err, one, many)
	}
	if got.Games != 300 || got.Turns != 900 || got.Bots[0].Wins+got.Bots[1].Wins != 300 || min(got.Bots[0].Wins, got.Bots[1].Wins) < 100 {
		t.Errorf("got %+v", got)
	}
}

func TestMatchDescribesAGame(t *testing.T) {
	text, _ := expect(t, 0, "match tug", toygame.Tug{})
	contains(t, text, "A match has 2 bots", "turns 5 1 9999 the length", "steady: pulls", "slips 0.5 0 1 the chance")
}

func TestMatchRefusesWrongUsage(t *testing.T) {
	inFolder(t, map[string]string{
		"typo.json": `{"bot": "steady", "parameters": {"forse": 1}}`, "problem.json": `{"game": "tug", "tune": "steady"}`, "plain": "text",
	})
	for line, says := range map[string]string{
		"match tour idle":               `"tour" is not a game with matches; those are: tug`,
		"match tug idle idle idle":      "a match of tug has 2 bots, not 3",
		"match tug stedy":               `"stedy" is not built in (steady, idle)`,
		"match tug ./plain":             "./plain: permission denied",
		"match tug gone.json":           "gone.json: no such file",
		"match tug typo.json":           "typo.json: parameters.forse: is unknown; choose from force, slips",
		"match tug problem.json":        "is a problem, not a parameter file",
		"match tug idle --games 0":      "--games: 0 is out of range",
		"match tug idle --with turns=0": `--with turns: "0" is not a whole number from 1 to 9999`,
		"match tug idle --with size=1":  "the conditions are: turns, patience",
		"match tug idle --record .":     "is not a plain file",
	} {
		_, fault := expect(t, 2, line, toygame.Tug{}, toygame.Tour{})
		contains(t, fault, says)
	}
}

func TestRecordedMatchesReplay(t *testing.T) {
	inFolder(t, map[string]string{"strong.json": strongTug, "pair.cities": pair})
	tug := toygame.Tug{}
	expect(t, 0, "match tug idle strong.json --record one.tug", tug)
	expect(t, 0, "match tug idle strong.json --games 2 --seed 8 --record all/{seed}.tug.gz", tug)
	for file, want := range map[string]string{"one.tug": "45", "all/8.tug.gz": "45", "all/9.tug.gz": "-45"} {
		if out, _ := expect(t, 0, "replay --check "+file, tug); out != "reproduced 6 frames; the rope ends at "+want+"\n" {
			t.Errorf("%s: %s", file, out)
		}
	}
	book, _ := expect(t, 0, "replay one.tug", tug)
	contains(t, book, "rope 18 turn left <b> right 1 0 9 2 0 9 --", "the rope ends at 45")
	if strings.Contains(book, "score") {
		t.Errorf("a match has no score:\n%s", book)
	}

	honest, _ := os.ReadFile("one.tug")
	packed, _ := os.ReadFile("all/8.tug.gz")
	inFolder(t, map[string]string{"doctored": strings.Replace(string(honest), "27", "28", 1), "cut.gz": string(packed[:30]), "pair.cities": pair})
	_, fault := expect(t, 1, "replay doctored --check", tug)
	contains(t, fault, "doctored: turn 3: the rope is at 28, but should be at 27")
	for line, says := range map[string]string{
		"replay cut.gz":                       "cut.gz: it is gzipped, but damaged or cut short",
		"replay pair.cities":                  "not a recorded match of any known game (tug); to watch an answer",
		"replay doctored --game tour":         "the game tour has no recordings",
		"replay pair.cities doctored --check": "take one recording",
	} {
		_, fault := expect(t, 2, line, tug, toygame.Tour{})
		contains(t, fault, says)
	}
}
