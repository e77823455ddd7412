package records

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func TestALargePopulationIsStoredInPiecesThatLeaveNothingBehind(t *testing.T) {
	tables, err := store.OpenBolt(filepath.Join(t.TempDir(), "farm.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tables.Close() }()
	s := On(tables)
	ref := wire.Ref{Game: "tour", Name: "town", Part: "north/1", Revision: "abc"}
	expectPieces := func(err error, want int) {
		t.Helper()
		if keys, _ := tables.Keys(t.Context(), MembersTable); err != nil || len(keys) != want {
			t.Fatalf("got %v and the pieces %q, want %d", err, keys, want)
		}
	}
	answer := make([]byte, BatchBytes/2)
	for _, members := range []int{3, 1, 2} {
		p := Population{Revision: ref.Revision, Parents: 7}
		for i := range members {
			p.Members = append(p.Members, population.Member{Hash: uint64(i), Answer: answer})
		}
		expectPieces(s.WritePopulation(t.Context(), ref, p), members-1)
		if got, found, err := s.Population(t.Context(), ref); !found || !reflect.DeepEqual(got, p) {
			t.Errorf("wrote %d members, and read %d, %v", members, len(got.Members), err)
		}
	}
	expectPieces(s.ErasePopulation(t.Context(), ref), 0)
}
