package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

const (
	fourInARow = "0 0\n1 0\n2 0\n3 0\n"
	isle       = "region north\n" + fourInARow + "region south\n" + fourInARow
	// On fourInARow, shortTour is 6 long and longTour 8.
	shortTour, longTour = "1 2 3 0", "2 1 3 0"
)

func isleAnswer(north, south string) string { return "north: " + north + "\nsouth: " + south + "\n" }

func putFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// holds checks the content of the only file that matches a pattern.
func holds(t *testing.T, pattern, want string) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %q", pattern, paths)
	}
	if got, err := os.ReadFile(paths[0]); err != nil || strings.TrimSpace(string(got)) != strings.TrimSpace(want) {
		t.Errorf("%s has %q, %v; want %q", paths[0], got, err, want)
	}
}

func TestPullKeepsTheBetterPartsOfBoth(t *testing.T) {
	inFolder(t, map[string]string{"isle.atlas": isle, "one": isleAnswer(shortTour, longTour), "two": isleAnswer(longTour, shortTour)})
	for _, farm := range []string{"one", "two"} {
		expect(t, 0, "add isle.atlas --data data-"+farm)
		expect(t, 0, "import "+farm+" --as isle --data data-"+farm)
		expect(t, 0, "pull --data data-"+farm)
	}
	expect(t, 0, "pull --out fresh --data data-two")
	holds(t, "solutions/isle.tours", isleAnswer(shortTour, shortTour))
	holds(t, "fresh/isle.tours", isleAnswer(shortTour, shortTour))

	putFile(t, "edited/isle.tours", isleAnswer("9 9", shortTour))
	expect(t, 0, "pull --out edited --data data-one")
	holds(t, "edited/isle.tours", isleAnswer(shortTour, shortTour))
	holds(t, "edited/.evofarm-replaced/*", isleAnswer("9 9", shortTour))
}

func TestPullDoesNotBringBackARevokedPart(t *testing.T) {
	inFolder(t, map[string]string{"isle.atlas": isle, "long": isleAnswer(longTour, longTour), "short": isleAnswer(shortTour, shortTour)})
	for _, line := range []string{"add isle.atlas", "import long --as isle", "import short --as isle", "pull", "revoke isle --part north"} {
		expect(t, 0, line+" --data data")
	}
	_, stderr := expect(t, 0, "pull --data data")
	contains(t, stderr, "revoked", "a copy is in")
	holds(t, "solutions/isle.tours", isleAnswer(longTour, shortTour))
	holds(t, "solutions/.evofarm-replaced/*", isleAnswer(shortTour, shortTour))
}

func TestOnlyARunInTimeTakesFromOut(t *testing.T) {
	// One step is too little to find the tour that goes along the row.
	cities := "cities\n"
	var places []string
	for i := range 30 {
		cities += strconv.Itoa(i*7%30) + " 0\n"
		places = append(places, strconv.Itoa((i+1)*13%30))
	}
	tour := strings.Join(places, " ")
	inFolder(t, map[string]string{"row.cities": cities})
	putFile(t, "solutions/row.tour", tour)
	for _, line := range []string{"solve row.cities --steps 1 --data data", "bench row.cities --steps 1 --out solutions"} {
		_, stderr := expect(t, 0, line)
		contains(t, stderr, "kept solutions/row.tour", "takes nothing")
		holds(t, "solutions/row.tour", tour)
	}
	stdout, stderr := expect(t, 0, "solve row.cities --time 1h --set target=58 --data data --json")
	contains(t, stderr, "gave solutions/row.tour to the farm")
	contains(t, stdout, `"score": 58`, `"run_steps": 0`)
}

func TestAnotherFileOfOneNameSaysSoAndKeepsTheEarlierAnswer(t *testing.T) {
	inFolder(t, map[string]string{"first": shortTour, "second": "1 0"})
	putFile(t, "p1/input.cities", "cities\n"+fourInARow)
	putFile(t, "p2/input.cities", pair)
	for _, line := range []string{"add p1", "import first --as input", "pull"} {
		expect(t, 0, line+" --data data")
	}
	_, stderr := expect(t, 0, "add p2 --data data")
	contains(t, stderr, "replaces another file as the problem tour/input", "to keep both")
	expect(t, 0, "import second --as input --data data")
	expect(t, 0, "pull --data data")
	holds(t, "solutions/input.tour", "1 0")
	holds(t, "solutions/.evofarm-replaced/*", shortTour)
}

func TestTwoGamesShareANameFromAddToImport(t *testing.T) {
	both := []games.Game{toygame.Tour{}, twin{}}
	inFolder(t, nil)
	putFile(t, "in/tour/1.cities", "cities\n"+fourInARow)
	putFile(t, "in/twin/1.cities", pair)
	putFile(t, "answers/tour/1.tour", shortTour)
	putFile(t, "answers/twin/1.tour", "1 0")
	for _, line := range []string{"add in/tour", "import answers/tour", "pull", "add in", "import answers", "pull"} {
		expect(t, 0, line+" --data data", both...)
	}
	holds(t, "solutions/1.tour", shortTour)
	holds(t, "solutions/twin/1.tour", "1 0")

	expect(t, 0, "add in/twin --data fresh", both...)
	_, stderr := expect(t, exitUsage, "import solutions/1.tour --data fresh", both...)
	contains(t, stderr, "a problem of tour that the farm does not have")
	expect(t, 0, "add in --data fresh", both...)
	stdout, _ := expect(t, 0, "import solutions --data fresh", both...)
	contains(t, stdout, "1 6 new best solutions/1.tour", "1 14 new best solutions/twin/1.tour")
}

func TestEveryAnswerToAPartIsJudged(t *testing.T) {
	const board = `{"id": 1, "width": 5, "height": 4, "filled": [], "sourceLength": 3, "sourceSeeds": [0],
		"units": [{"members": [{"x": 0, "y": 0}], "pivot": {"x": 0, "y": 0}}]}`
	const history = `[{"problemId": 1, "seed": 0, "solution": "#"}, {"problemId": 1, "seed": 0, "solution": "lalalala"},
		{"problemId": 1, "seed": 0, "solution": "lala"}]`
	game := honeycomb.New()
	inFolder(t, map[string]string{"board.json": board, "history.json": history})
	stdout, stderr := expect(t, 0, "score board.json history.json", game)
	if stdout != "1\n" {
		t.Errorf("the last solution scores %q", stdout)
	}
	contains(t, stderr, "count only the last")

	expect(t, 0, "add board.json --data imported", game)
	stdout, _ = expect(t, 0, "import history.json --data imported", game)
	contains(t, stdout, "board 2 new best")
	stdout, _ = expect(t, 0, "import history.json --data imported", game)
	contains(t, stdout, "board 2 no better")

	putFile(t, "solutions/board.solution.json", history)
	expect(t, 0, "add board.json --data pulled", game)
	expect(t, 0, "pull --data pulled", game)
	holds(t, "solutions/board.solution.json", `[{"problemId":1,"seed":0,"solution":"lalalala"}]`)
}

func TestPullWritesOnlyTheNamedProblems(t *testing.T) {
	inFolder(t, map[string]string{"a.cities": pair, "b.cities": pair, "a.tour": "1 0", "b.tour": "1 0"})
	for _, line := range []string{"add .", "import .", "pull b"} {
		expect(t, 0, line)
	}
	holds(t, "solutions/*.tour", "1 0")
	stdout, stderr := expect(t, exitUsage, "pull tour/a c")
	contains(t, stdout, "FILE a 14 created solutions/a.tour")
	contains(t, stderr, `unknown problem "c"`)
	holds(t, "solutions/b.tour", "1 0")
}
