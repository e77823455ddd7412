package honeycomb

import (
	"bytes"
	"encoding/json"
	"strconv"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

type goldenRow struct {
	Problem    int
	Seed       uint32
	Solution   string
	Submission json.RawMessage
	Score      int64
	Origin     string
}

func goldenRows(t *testing.T, name string, count int) (rows []goldenRow) {
	for line := range bytes.Lines(readFile(t, testenv.Shared(t, "games", "honeycomb", name)).Data) {
		var row goldenRow
		check(t, json.Unmarshal(line, &row))
		rows = append(rows, row)
	}
	if len(rows) != count {
		t.Fatalf("%s has %d rows, want %d", name, len(rows), count)
	}
	return rows
}

func TestOfficialScores(t *testing.T) {
	testenv.Slow(t)
	loaded := map[[2]int]*playable{}
	for _, row := range goldenRows(t, "golden.jsonl", 2191) {
		key := [2]int{row.Problem, int(row.Seed)}
		if loaded[key] == nil {
			loaded[key] = load(t, contestFile(t, row.Problem), row.Seed)
		}
		p := loaded[key]
		if got := officialScore(t, p, []byte(row.Solution)); got != row.Score {
			t.Errorf("%s: the judge gives %d, want %d", row.Origin, got, row.Score)
		}
		sim := p.NewSimulator(games.Weights{})
		tuned := int64(0)
		if trace, err := sim.Trace([]byte(row.Solution)); err == nil {
			tuned = scoreOf(replay(sim, trace))
		}
		if tuned != row.Score {
			t.Errorf("%s: the tuned state gives %d, want %d", row.Origin, tuned, row.Score)
		}
	}
}

func TestOfficialAverages(t *testing.T) {
	for _, row := range goldenRows(t, "golden-averages.jsonl", 8) {
		file := contestFile(t, row.Problem)
		answers, err := game{}.Split(file, row.Submission)
		check(t, err)
		scores := map[string]int64{}
		for part, answer := range answers {
			seed, err := strconv.ParseUint(part, 10, 32)
			check(t, err)
			scores[part] = officialScore(t, load(t, file, uint32(seed)), answer)
		}
		if got, _ := (game{}).Combine(file, scores); got != row.Score {
			t.Errorf("%s: got %d, want %d", row.Origin, got, row.Score)
		}
	}
}

func TestThePhrasesAreTheContests(t *testing.T) {
	listed := bytes.Split(bytes.TrimSpace(readFile(t, testenv.Shared(t, "games", "honeycomb", "phrases.txt")).Data), []byte("\n"))
	for i, phrase := range listed {
		if len(listed) != len(contestPhrases) || string(phrase) != contestPhrases[i] {
			t.Fatalf("phrase %d of %d is %q", i+1, len(listed), phrase)
		}
	}
}
