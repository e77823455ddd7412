//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

// shaft is a problem with one-cell units, and the seeds 1 and 2.
func shaft(id int) string {
	return fmt.Sprintf(`{"id": %d, "width": 9, "height": 9, "filled": [], "sourceLength": 3, "sourceSeeds": [1, 2],
		"units": [{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": 0}}]}`, id)
}

type solution struct {
	ProblemID int    `json:"problemId"`
	Seed      int    `json:"seed"`
	Tag       string `json:"tag,omitempty"`
	Solution  string `json:"solution"`
}

func (s *sandbox) writeSolutions(name string, list ...solution) {
	data, err := json.Marshal(list)
	check(s.t, err)
	s.write(name, string(data))
}

func TestHoneycombSubmissionsGoInAndOut(t *testing.T) {
	s := newSandbox(t)
	s.write("one.json", shaft(1))
	s.write("two.json", shaft(2))
	s.run("add", "one.json", "two.json", "--data", ".evofarm").exits(0)

	s.writeSolutions("team.json", solution{1, 1, "", "ei!"}, solution{1, 2, "", "pb"}, solution{2, 2, "", "ia! ia!"}, solution{3, 1, "", "a"})
	s.run("import", "team.json").exits(2).says("one: part 2: invalid answer: character 2, 'b'", "other parts were imported", "does not have 1 of the 3 problems")
	s.run("pull", "--tag", "v1").exits(0).says("one.solution.json has no answer yet for 1 part: 2")
	if got, want := s.read("solutions/two.solution.json"), `[{"problemId":2,"seed":2,"tag":"v1","solution":"ia! ia!"}]`+"\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.run("score", "one.json", "solutions/one.solution.json").exits(0).says("no answer: 2").prints("153")
	s.run("score", "one.json", "solutions/two.solution.json").exits(1).says("holds no answer")

	// What a list holds counts for more than its name, and a broken one is not taken for misnamed.
	s.write("lists/one.solution.json", s.read("solutions/two.solution.json"))
	s.run("import", "lists").exits(0).prints("PROBLEM SCORE RESULT FILE two 157 no better lists/one.solution.json")
	s.write("team.json", `[{"problemId": 1, "seed": "1", "solution": "ei!"}]`)
	s.run("import", "team.json").says("team.json", "[0].seed: is not a whole number")
	s.writeSolutions("team.json", solution{1, 9, "", "ei!"})
	s.run("import", "team.json").exits(2).says("or the parts of it")

	// A new phrase is a new revision, in which the old answers count for more.
	phrases := "games.honeycomb.options.phrases=ia! ia!,a! i"
	s.run("add", "two.json", "--set", phrases).exits(0).says("judged again")
	if got := s.status().scores()["two"]; got != (314+308)/2 {
		t.Errorf("it scores %d", got)
	}
	solved := decode[farmReport](s.run("solve", "two.json", "--set", phrases, "--steps", "2000", "--json").exits(0)).scores()["two"]
	s.run("score", "two.json", "solutions/two.solution.json", "--set", phrases).exits(0).prints(fmt.Sprint(solved))
}

func TestContestHoneycomb(t *testing.T) {
	s := newSandbox(t)
	s.write("a/problem.json", shaft(1))
	s.write("b/problem.json", shaft(2))
	entry := s.run("contest", "honeycomb", "-p", "Ei!", "-f", "a/problem.json", "-m", "256", "-t", "5", "-f", "b/problem.json", "-c", "1", "-p", "#").exits(0)
	entry.says(`file 2 (problem 2): the phrase "#"`)
	list := decode[[]solution](entry)
	for i, got := range list {
		if len(list) != 4 || got.ProblemID != 1+i/2 || got.Seed != 1+i%2 || !strings.Contains(got.Solution, "ei!") || strings.Contains(got.Solution, "ia!") {
			t.Errorf("solution %d of %d is %+v", i+1, len(list), got)
		}
	}
	s.pipe(entry.stdout, "score", "b/problem.json", "-").exits(0)
	if left, _ := os.ReadDir(s.temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}

	s.write("broken.json", strings.Replace(shaft(1), `"width": 9`, `"width": 0`, 1))
	s.run("contest", "honeycomb", "-f", "broken.json").exits(2).says("broken.json: width: 0 is not")
	s.run("contest", "honeycomb", "-f", "a/problem.json", "-t", "soon").exits(2).says("-t")
	s.run("contest", "honeycomb").exits(2).says("-f")
}
