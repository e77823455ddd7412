package problemfile_test

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestAnswersFindTheirProblemHoweverTheyWereSaved(t *testing.T) {
	all := problemfile.Catalogue{toygame.Tour{}, described{info: games.Info{Name: "bot", AnswerEnding: ".params.json"}}}
	roster := problemfile.Roster{"tour": {"town", "café (1)", "v1.2", "twin", "Twin", "both"}, "bot": {"duel", "both"}}
	for fileName, want := range map[string]string{
		"town.tour":            "tour/town",
		"TOWN.TOUR":            "tour/town",
		"Town.txt":             "tour/town",
		"town":                 "tour/town",
		"town.Tour.TXT":        "tour/town",
		"cafe\u0301 (1).tour":  "tour/café (1)",
		"v1.2.tour":            "tour/v1.2",
		"Twin.TOUR":            "tour/Twin",
		"duel.PARAMS.JSON":     "bot/duel",
		"duel.json":            "bot/duel",
		"both.params.json.txt": "bot/both",
	} {
		if got, err := all.AnsweredBy(fileName, roster); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %s", fileName, got, err, want)
		}
	}
	for fileName, want := range map[string]string{
		"town (1).tour": `"town (1)": if the file is an answer, name it after its problem`,
		"v1.tour":       "as in v1.2.tour",
		"both.txt":      "say tour/both or bot/both",
		"TWIN.tour":     "say tour/twin or tour/Twin",
	} {
		_, err := all.AnsweredBy(fileName, roster)
		expectError(t, err, problemfile.ErrUnknownProblem, want)
	}
}
