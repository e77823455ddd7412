package lifter

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// TestRulings covers what no recording of the validator decides.
func TestRulings(t *testing.T) {
	for _, test := range []struct {
		name, text, route, picture string
		outcome                    outcome
	}{
		{"the rock from the right remains", "* @\n* *\n###\nR..", "W", "   \n*\\*\n###\nR..", aborted},
		{"a lost horock keeps the lift shut", "@ *\n* *\n###\nRL.", "WR", "   \n***\n###\nRL.", aborted},
		{"a later beard takes a rock's cell", "*W\n #\n#R\n\nGrowth 1", "W", " W\nW#\n#R", aborted},
		{"an earlier beard does not", "W*\n# \nR#\n\nGrowth 1", "W", "W \n#*\nR#", aborted},
		{"an overwritten rock still kills", "*W\n #\nR#\n\nGrowth 1", "W", " W\nW#\nR#", crushed},
		{"crushing comes before drowning", "*\n \nR\n\nWater 1\nWaterproof 0", "W", " \n*\nR", crushed},
		{"a razor is spent on nothing", "R.W\n...\n\nRazors 1", "SRS", " RW\n...", aborted},
		{"growth 0 is never", "RW \n\nGrowth 0", "WW", "RW ", aborted},
		{"without lambdas the lift opens after a turn", "RL", "R", "RO", aborted},
		{"the last turn can win", "RL", "RR", " R", won},
	} {
		p := load(t, test.text)
		if j := judged(t, p.mine, test.route); j.picture() != test.picture || j.outcome != test.outcome {
			t.Errorf("%s: the judge ends %s with %q", test.name, j.outcome, j.picture())
		}
		if s := after(t, defaultSimulator(p), test.route); s.picture() != test.picture || s.ending() != test.outcome.String() {
			t.Errorf("%s: the simulator ends %s with %q", test.name, s.ending(), s.picture())
		}
	}
}

func TestSavedRoutesEqualTheCleanOne(t *testing.T) {
	p := load(t, "R\\.L")
	for name, route := range savedVariants(t, "R R\nR\n") {
		verdict, err := p.Judge(t.Context(), []byte(route))
		if want := (games.Verdict{Score: 72, Outcome: "won"}); err != nil || !reflect.DeepEqual(verdict, want) {
			t.Errorf("%s: got %+v and %v, want %+v", name, verdict, err, want)
		}
	}
}

func TestIgnoredCharactersGiveOneWarning(t *testing.T) {
	p := load(t, "R\\.L")
	for route, want := range map[string]string{
		"RrrRlR":  "ignored 3 lower-case letters;",
		"R,R→R":   "ignored 2 unknown characters (first ',');",
		"RuRR?\n": "ignored 1 lower-case letter and 1 unknown character (first '?');",
	} {
		verdict, err := p.Judge(t.Context(), []byte(route))
		if err != nil || verdict.Score != 72 || len(verdict.Warnings) != 1 || !strings.HasPrefix(verdict.Warnings[0], want) {
			t.Errorf("%q: got %+v and %v, want 72 and the warning %q", route, verdict, err, want)
		}
	}
}

// A judge that scanned the mine, or all its beards, would never finish this.
func TestJudgeCopesWithAMillionMoves(t *testing.T) {
	text, route := beardedCave()
	j := judged(t, load(t, text).mine, route+"RRR")
	if beards := strings.Count(j.picture(), "W"); j.score() != -1_000_000 || beards != 998_000 {
		t.Errorf("got the score %d and %d beards", j.score(), beards)
	}
}

func TestJudgeCanBeCancelled(t *testing.T) {
	p := load(t, fullMap)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Judge(ctx, []byte("RR")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
