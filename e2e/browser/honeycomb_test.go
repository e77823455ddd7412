package browser

import (
	"fmt"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/internal/problemfile"
)

func shaft(name string, id int) games.File {
	return games.File{Name: name + ".json", Data: fmt.Appendf(nil, `{"id": %d, "width": 9, "height": 9, "filled": [], "sourceLength": 3,
		"sourceSeeds": [0], "units": [{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": 0}}]}`, id)}
}

func TestAnUploadedListAnswersTheProblemsThatItNames(t *testing.T) {
	t.Parallel()
	f := startFarmOf(t, problemfile.Catalogue{honeycomb.New()})
	page := newTab(t)
	f.add(shaft("one", 1), shaft("two", 2), shaft("three", 3), shaft("twin", 3))
	page.tolerate("status of 4")
	page.open(f.link())
	page.awaitText("main", "twin")
	upload := func(name, list string, results ...string) {
		t.Helper()
		page.upload("input[type=file]", games.File{Name: name, Data: []byte(list)})
		for _, result := range results {
			page.awaitText("#notices li", result)
		}
	}
	upload("team.json", `[{"problemId": 1, "seed": 0, "solution": "ei!"}, {"problemId": 2, "seed": 0, "solution": "ia! ia!"}]`,
		"scores 306 on one: new best", "scores 314 on two: new best")
	upload("twin.solution.json", `[{"problemId": 3, "seed": 0, "solution": "ei!"}]`, "scores 306 on twin: new best")
	upload("more.json", `[{"problemId": 1, "seed": 0, "solution": "ia! ia!"}, {"problemId": 4, "seed": 0, "solution": ""}]`,
		"does not have 1 of the 2 problems", "other problems were imported")
	upload("cut.json", `[{"problemId": 1, "se`, "not valid JSON")

	status, err := f.Status(t.Context())
	check(t, err)
	scores := map[string]string{}
	for _, problem := range status.Problems {
		if problem.Score != nil {
			scores[problem.Name] = problem.Score.String()
		}
	}
	if got := fmt.Sprint(scores); got != "map[one:314 twin:306 two:314]" {
		t.Errorf("the scores are %s", got)
	}
}
