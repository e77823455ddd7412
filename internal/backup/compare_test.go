package backup

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/digest"
)

// scored is a problem whose only answer has a score.
func scored(name, revision string, part Text, direction *games.Direction, score int64) Problem {
	answer := []byte(strconv.FormatInt(score, 10))
	p := sample(name, part)
	p.Revisions[0].ID = revision
	p.Revisions[0].Direction = direction
	p.Revisions[0].Parts[0].Read = constant(Answers{
		Ledger: Ledger{History: []Entry{{Hash: digest.Of(answer), Score: &score}}},
		Answer: func(string) ([]byte, error) { return answer, nil },
	})
	return p
}

func TestAnArchiveKnowsWhetherItLacksAnOlderOnesBest(t *testing.T) {
	archiveOf := func(farm Farm, p Problem) *Reader {
		var data bytes.Buffer
		w := NewWriter(&data, farm)
		check(t, w.Add(p))
		check(t, w.Finish())
		r, err := open(t, data.Bytes())
		check(t, err)
		return r
	}
	same := Farm{ID: "one"}
	up := new(games.Maximise)
	down := new(games.Minimise)
	older := archiveOf(same, scored("town", "a", "", nil, 5))
	for name, next := range map[string]struct {
		farm    Farm
		problem Problem
		lacks   bool
	}{
		"the same":                 {same, scored("town", "a", "", nil, 5), false},
		"higher":                   {same, scored("town", "a", "", up, 6), false},
		"lower":                    {same, scored("town", "a", "", up, 4), true},
		"lower, which is better":   {same, scored("town", "a", "", down, 4), false},
		"higher, which is worse":   {same, scored("town", "a", "", down, 6), true},
		"no known direction":       {same, scored("town", "a", "", nil, 6), true},
		"another problem":          {same, scored("city", "a", "", up, 6), true},
		"another revision":         {same, scored("town", "b", "", up, 6), true},
		"another part":             {same, scored("town", "a", "north", up, 6), true},
		"another farm":             {Farm{ID: "two"}, scored("town", "a", "", up, 6), true},
		"a farm that took it over": {Farm{ID: "two", Restored: []string{"one"}}, scored("town", "a", "", up, 6), false},
	} {
		lacking, err := archiveOf(next.farm, next.problem).Lacks(older)
		if err != nil || (lacking != "") != next.lacks {
			t.Errorf("%s: it lacks %q, %v", name, lacking, err)
		}
	}
}
