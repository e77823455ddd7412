package problemfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// described is the tour game under another description.
type described struct {
	toygame.Tour
	info games.Info
}

func (d described) Info() games.Info { return d.info }

func named(name string) described {
	return described{info: games.Info{Name: name, AnswerEnding: ".answer"}}
}

type panicsAtSight struct{ described }

func (panicsAtSight) Recognise(games.File) bool { panic("not my kind of file") }

func expectError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %v with %q", err, kind, text)
	}
}

func TestNewChecksTheGames(t *testing.T) {
	if all, err := problemfile.New(toygame.Tour{}, named("2048")); err != nil || len(all) != 2 {
		t.Errorf("got %v, %v", all, err)
	}
	for want, game := range map[string]described{
		"lower-case":    named("Tour.2"),
		"two games":     named("tour"),
		"AnswerEnding":  {info: games.Info{Name: "x", AnswerEnding: "/x"}},
		"than 32 event": {info: games.Info{Name: "x", AnswerEnding: ".x", Events: make([]games.Weight, games.MaxEvents+1)}},
	} {
		_, err := problemfile.New(toygame.Tour{}, game)
		expectError(t, err, nil, want)
	}
}

func TestIdentify(t *testing.T) {
	all := problemfile.Catalogue{toygame.Tour{}, named("twin"), toygame.Regions{}, panicsAtSight{named("nervous")}}
	cities := toygame.Cities("town", 3, 1)
	if game, err := all.Identify(toygame.Atlas("isle", 3, "north"), ""); err != nil || game.Info().Name != "regions" {
		t.Errorf("by content: got %v, %v", game, err)
	}
	if game, err := all.Identify(cities, "twin"); err != nil || game.Info().Name != "twin" {
		t.Errorf("by name: got %v, %v", game, err)
	}
	_, err := all.Identify(cities, "")
	expectError(t, err, problemfile.ErrUnusable, "town.cities: could be a problem of tour or twin")
	_, err = all.Identify(cities, "chess")
	expectError(t, err, problemfile.ErrUnusable, "the games are: tour, twin")
	_, err = all.Identify(games.File{Name: "notes.txt", Data: []byte("notes")}, "")
	expectError(t, err, problemfile.ErrUnrecognised, "notes.txt")
	expectError(t, err, problemfile.ErrUnusable, "--game")
}

func TestNames(t *testing.T) {
	for file, want := range map[string]string{"a.b.cities": "a.b", "bare": "bare", "cafe\u0301 2.cities": "caf\u00e9 2"} {
		if got, err := problemfile.ProblemName(file), problemfile.CheckName(file); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", file, got, err, want)
		}
	}
	for _, file := range []string{"", ".cities", "...cities", "../up.cities", `a\b.cities`, "a\nb", "\xff.cities", "a.TOUR", strings.Repeat("x", 201)} {
		expectError(t, problemfile.CheckFile(games.File{Name: file}, toygame.Tour{}), problemfile.ErrUnusable, "rename the file")
	}
}

func TestCheckSize(t *testing.T) {
	if err := problemfile.CheckSize("large", problemfile.LargestFile); err != nil {
		t.Error(err)
	}
	expectError(t, problemfile.CheckSize("huge", problemfile.LargestFile+1), problemfile.ErrUnusable, "huge: larger than the limit of 64 MB")
}
