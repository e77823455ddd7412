package report

import (
	"fmt"
	"math"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

func TestASpreadCoversAnyScores(t *testing.T) {
	for _, scores := range [][]int64{{7}, {-3, -3, 20}, {0, 24}, {math.MinInt64, 0, math.MaxInt64}} {
		members := population.Population{{Niche: 1}}
		for _, score := range scores {
			members = append(members, population.Member{Score: &score})
		}
		spread := spreadOf(games.Info{}, members)
		counted := 0
		for _, bin := range spread.Bins {
			counted += bin.Members
		}
		first := spread.Bins[0]
		last := spread.Bins[len(spread.Bins)-1]
		if first.From != fmt.Sprint(scores[0]) || last.To != fmt.Sprint(scores[len(scores)-1]) || last.Members != 1 ||
			counted != len(scores) || len(spread.Bins) > maxBins || spread.Unscored != 1 || spread.Niches != 2 {
			t.Errorf("%v: got %+v", scores, spread)
		}
	}
}
