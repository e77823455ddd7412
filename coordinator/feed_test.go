package coordinator

import (
	"fmt"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
)

func (r rig) feed() (lines []string) {
	for _, best := range r.overview(api.OverviewQuery{Filter: "none"}).NewBests {
		lines = append(lines, fmt.Sprintf("%s %s>%s", best.Name, best.Before, best.Score))
	}
	return lines
}

func TestTheFeedHasTheLatestBests(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("b", 1, 5, 3)
	r.scoring("a", 10, 20)
	_, err := r.Import(t.Context(), "b", []byte("6"))
	check(t, err)
	_, err = r.Revoke(t.Context(), api.Revocation{Name: "a"})
	check(t, err)
	r = r.restart(numbers{})
	if got, want := r.feed(), []string{"b 5>6", "a >10", "b 1>5", "b >1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i := range 20 {
		r.scoring(fmt.Sprint("c", i), 1, 2)
	}
	if got := r.feed(); len(got) != 30 || got[0] != "c19 1>2" || got[29] != "c5 >1" {
		t.Errorf("got %q", got)
	}
}
