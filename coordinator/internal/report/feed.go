package report

import (
	"slices"
	"sort"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/internal/api"
)

const maxNewBests = 30

// A keptBest is an entry of a part's history.
type keptBest struct {
	part  *bests.Part
	index int
}

func (b keptBest) at() time.Time { return b.part.Ledger.History[b.index].Judged }

// newBestsOf has the latest bests, newest first. It reads the histories, so it outlasts a restart
// and follows a revocation. Of most, it reads only the last entry.
func newBestsOf(problems []*problem) []api.NewBest {
	var latest []keptBest
	for _, p := range problems {
		for _, part := range p.file.Parts {
			for i := range slices.Backward(part.Ledger.History) {
				best := keptBest{part, i}
				place := sort.Search(len(latest), func(j int) bool { return best.at().After(latest[j].at()) })
				if place == maxNewBests {
					break
				}
				latest = slices.Insert(latest, place, best)
				latest = latest[:min(len(latest), maxNewBests)]
			}
		}
	}
	feed := make([]api.NewBest, len(latest))
	for i, best := range latest {
		ref, game, history := best.part.Ref, best.part.Info, best.part.Ledger.History
		feed[i] = api.NewBest{Game: ref.Game, Name: ref.Name, Part: ref.Part, Find: findOf(game, history[best.index])}
		if best.index > 0 {
			feed[i].Before = game.FormatScore(history[best.index-1].Score)
		}
	}
	return feed
}
