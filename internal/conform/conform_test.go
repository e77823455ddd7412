package conform_test

import (
	"context"
	"errors"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
)

var toyFile = games.File{Name: "one.toy"}

func TestSoundGamePasses(t *testing.T) {
	game := newToy("")
	gametest.Run(t, game, toyFile)
	if *game.open != 0 {
		t.Errorf("%d candidates were not closed", *game.open)
	}
}

func TestEachFlawIsNamed(t *testing.T) {
	for flaw, want := range map[string]string{
		"unrecognised":             `^one.toy: the game does not recognise`,
		"unloadable":               `part "a": loading: line 1`,
		"twin parts":               `no name twice`,
		"split loses a part":       `parts \["a" "b"\] solved: after Join, Split gives`,
		"plain error":              `empty answer: .* nor calls it invalid`,
		"panic":                    `(?s)panic: the toy broke.*toy_test.go`,
		"negative weight":          `random play: step 0.*negative`,
		"choices overwrite":        `Choices does not append`,
		"undeclared event":         `step 1, .*beyond the 1 of Info.Events`,
		"restless guide":           `step 0.*asked twice.*Guide`,
		"hash of one process":      `determinism: .*second load.*step 3, .*Hash.*\n.*not in a global`,
		"coarse hash":              `hashes: step \d+`,
		"shallow copy":             `copies: moving a copy changed the original: step 0`,
		"partial copy":             `copies: a copy made at step 1 differs: step 1, .*Guide`,
		"trusting restore":         `empty snapshot is not refused`,
		"snapshot overwrites":      `AppendSnapshot does not append`,
		"snapshot forgets":         `snapshots: a state restored at step 2 differs`,
		"restore keeps the buffer": `snapshots: a state restored at step 1 differs`,
		"judge disagrees":          `answers: .*the state has score \d+, but the judge gives score \d+`,
		"scores too early":         `answers: step 2, .*the judge gives no score .*\(invalid answer: .+\)\nscore that answer by hand`,
		"short trace":              `Trace of .* leads to .*, not score`,
		"long trace":               `Trace of .* goes on after the game ends`,
		"sketch of one process":    `determinism: .*second load.*Sketch`,
		"candidate overclaims":     `from nothing: at the start: the candidate has score 107, but the judge gives score 108`,
		"no scale":                 `Merit and Scale are -108 and 0`,
		"shared answer":            `Answer does not return new bytes`,
		"free change":              `change 1: it costs 0 steps`,
		"own dice":                 `change \d+: with the same seed on a second load`,
		"undo leaves merit":        `change 1: after Undo: .*Merit is -1000, not -108`,
		"undo reorders":            `change \d+: after Undo: .*Answer`,
		"refuses its answer":       `from the answer "\d+": .*NewCandidate fails: unreadable`,
		"ignores its answer":       `starts with score 108, which is worse than the answer's`,

		"shared undo":          `two candidates at once: by change 2, one has disturbed the other`,
		"cross fails":          `crossover: .*Cross fails: no child`,
		"cross has own dice":   `crossover: .*Cross is "\d+", and "\d+" with the same seed`,
		"cross in place":       `crossover: .*Cross changes a parent`,
		"cross in a candidate": `crossover: .*Cross disturbs a candidate`,
		"short child":          `crossover: .*the child "\d": .*the judge gives no score`,
		"unreadable child":     `crossover: .*the child "\?": .*NewCandidate fails`,

		"naming moves the state":     `step 0.*MoveName changes the state`,
		"names by turn":              `step 0.*another order: .*MoveName`,
		"name that a copy lacks":     `copies: .*MoveName`,
		"name that a snapshot lacks": `snapshots: .*MoveName`,
	} {
		err := gametest.Check(t.Context(), newToy(flaw), toyFile)
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want a match for %s", flaw, err, want)
		}
	}
}

func TestBadInfoIsNamed(t *testing.T) {
	calls := 0
	for want, spoil := range map[string]func(*games.Info){
		`Name "My.Toy" must be`:    func(i *games.Info) { i.Name = "My.Toy" },
		"Rules is negative":        func(i *games.Info) { i.Rules = -1 },
		"Direction 7":              func(i *games.Info) { i.Direction = 7 },
		"Decimals":                 func(i *games.Info) { i.Decimals = 19 },
		`AnswerEnding "/../x"`:     func(i *games.Info) { i.AnswerEnding = "/../x" },
		`Events has "three" twice`: func(i *games.Info) { i.Events = append(i.Events, i.Events[0]) },
		"there are 33 Events":      func(i *games.Info) { i.Events = make([]games.Weight, 33) },
		`Moves "up" has`:           func(i *games.Info) { i.Moves = []games.Weight{{Name: "up", Default: -1}} },
		`Guide "far" has`:          func(i *games.Info) { i.Guide = []games.Weight{{Name: "far", Default: math.NaN()}} },
		"must be one line":         func(i *games.Info) { i.Options[0].Help = "two\nlines" },
		"changes from call":        func(i *games.Info) { calls++; i.Rules = calls },
	} {
		game := newToy("")
		game.info = spoil
		if err := gametest.Check(t.Context(), game, toyFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %s", err, want)
		}
	}
}

func TestEveryFileIsReported(t *testing.T) {
	err := gametest.Check(t.Context(), newToy("unloadable"), toyFile, games.File{Name: "two.toy"})
	if err == nil || !strings.Contains(err.Error(), "one.toy") || !strings.Contains(err.Error(), "two.toy") {
		t.Errorf("got %v, want both files named", err)
	}
}

func TestNoFilesIsNoPass(t *testing.T) {
	if gametest.Check(t.Context(), newToy("")) == nil {
		t.Error("a game passed without a problem being tried")
	}
}

func TestCheckCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := gametest.Check(ctx, newToy(""), toyFile); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
