package problemfile_test

import (
	"path"
	"strings"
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
		if got, err := all.Matcher(roster).Match("", fileName); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %s", fileName, got, err, want)
		}
	}
	for fileName, want := range map[string]string{
		"village.tour": `"village": if the file is an answer, name it after its problem`,
		"both.txt":     "say tour/both or bot/both",
		"TWIN.tour":    "say tour/twin or tour/Twin",
	} {
		_, err := all.Matcher(roster).Match("", fileName)
		expectError(t, err, problemfile.ErrUnknownProblem, want)
	}
}

func TestANameMatchesWhereOnlyOneProblemCanBeMeant(t *testing.T) {
	all := problemfile.Catalogue{toygame.Tour{}}
	for _, c := range []struct{ problems, file, want string }{
		{"pit shaft", "pit.map.tour", "pit"},
		{"pit map", "pit.map.tour", "pit"},
		{"pit 1", "pit (1).tour", "pit"},
		{"pit pit_2", "pit_2_alice.txt", "pit_2"},
		{"pit pit2", "Solution-PIT-146.txt", "pit"},
		{"problem-7 problem-17", "solution_07.json", "problem-7"},
		{"problem-7 problem-17", "alice-7.json", "problem-7"},
		{"input7 input17", "output7.txt", "input7"},
		{"0007 0017", "7.tour", "0007"},
		{"0001 0052", "0001_52.tour", "0001"},
		{"a_example.in b_small.in", "a_example.tour", "a_example.in"},
		{"a_example b_small", "b.tour", "b_small"},
		{"contest7 contest17", "7.tour", "contest7"},
		{"pit", "submission.csv", "pit"},
		{"pit contest1", "pit/1.tour", "pit"},
		{"pit shaft", "pit/shaft.tour", "shaft"},
		{"7 8", "problem7/best.tour", "7"},
		{"3 7", "3/3_try_7.tour", "3"},

		{"pit", "pit2.tour", "name it after"},
		{"0001 0002", "0052_1.tour", "name it after"},
		{"1 2", "problem-52-try-1.tour", "name it after"},
		{"pit", "pitfall.tour", "name it after"},
		{"contest1", "contest10.tour", "name it after"},
		{"input", "out/notes.txt", "name it after"},
		{"3 7", "3_try_7.tour", "say tour/3 or tour/7"},
		{"3 7", "3/try_7.tour", "say tour/3 or tour/7"},
		{"flood7 contest7", "7.tour", "say tour/flood7 or tour/contest7"},
		{"a b c d e", "best.tour", "tour/d or another"},
	} {
		folder, name := path.Split(c.file)
		got, err := all.Matcher(problemfile.Roster{"tour": strings.Fields(c.problems)}).Match(path.Base(folder), name)
		if strings.Contains(c.want, " ") {
			expectError(t, err, problemfile.ErrUnknownProblem, c.want)
		} else if got != "tour/"+c.want {
			t.Errorf("%s among %s: got %q, %v; want %s", c.file, c.problems, got, err, c.want)
		}
	}
}
