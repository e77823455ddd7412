package honeycomb

import (
	"bytes"
	"testing"
)

func TestASeedThatTheSearchHasNotReachedStillScores(t *testing.T) {
	file := well(5, 6, 4, pair)
	p := load(t, file, 0)
	for _, found := range [][]byte{nil, []byte(`[{"problemId": 1, "seed": 0, "solution": ""}]`)} {
		var out bytes.Buffer
		check(t, printEntries(&out, []*problemFile{p.problemFile}, [][]byte{found}))
		answers, err := game{}.Split(file, out.Bytes())
		check(t, err)
		if verdict, err := p.Judge(t.Context(), answers["0"]); err != nil || verdict.Score != 8 || verdict.Outcome != "finished" {
			t.Errorf("%s gets %+v, %v", &out, verdict, err)
		}
	}
}
