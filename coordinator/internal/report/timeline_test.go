package report

import (
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// randomFiles have two parts each, whose bests were found over two days.
func randomFiles(t *testing.T, now time.Time) (files []*bests.File) {
	t.Helper()
	loaded, err := problemfile.Load(t.Context(), toygame.Regions{}, toygame.Atlas("isle", 3, "north", "south"), nil)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		f := &bests.File{Loaded: loaded}
		for _, part := range loaded.Parts {
			p := &bests.Part{Part: part}
			for age := random.Int64N(int64(48 * time.Hour)); random.IntN(30) > 0; age = random.Int64N(age + 1) {
				p.Ledger.History = append(p.Ledger.History, records.Entry{Score: random.Int64N(1 << 62), Judged: now.Add(-time.Duration(age))})
			}
			f.Parts = append(f.Parts, p)
		}
		files = append(files, f)
	}
	return files
}

func milestoneAt(files []*bests.File, at time.Time) api.Milestone {
	total := new(big.Int)
	solved := 0
	for _, f := range files {
		scores := map[string]int64{}
		for _, p := range f.Parts {
			for _, best := range p.Ledger.History {
				if !best.Judged.After(at) {
					scores[p.Name] = best.Score
				}
			}
		}
		if score := f.Loaded.Combine(scores); score != nil {
			total.Add(total, big.NewInt(*score))
			solved++
		}
	}
	return api.Milestone{At: at, Total: api.SumText(files[0].Loaded.Info, total), Solved: solved}
}

func TestEachMilestoneIsTheTotalOfItsMoment(t *testing.T) {
	now := time.Now()
	files := randomFiles(t, now)
	for _, span := range []time.Duration{0, time.Hour, time.Second} {
		timeline := timelineOf(files, now, span)
		if len(timeline) < 2 || len(timeline) > maxMilestones || timeline[len(timeline)-1].Total != milestoneAt(files, now).Total {
			t.Fatalf("span %v: the timeline is %v", span, timeline)
		}
		for i, got := range timeline {
			if want := milestoneAt(files, got.At); got != want || span > 0 && i > 0 && now.Sub(got.At) > span {
				t.Errorf("span %v: got %v, want %v", span, got, want)
			}
		}
	}
}
