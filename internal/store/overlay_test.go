package store_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/internal/store"
)

func TestAnOverlayHoldsWritesInMemory(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		disk := open.must(t)
		overlay := &store.Overlay{Store: disk}
		write(t, overlay, set("t", "b", "old"), set("t", "c", "old"))
		overlay.Hold()
		write(t, overlay, set("t", "a", "new"), set("t", "b", "new"), set("t", "c", ""))

		expect(t, disk, set("t", "b", "old"), set("t", "c", "old"))
		expect(t, overlay, set("t", "a", "new"), set("t", "b", "new"))
		if keys, err := overlay.Keys(t.Context(), "t"); err != nil || !slices.Equal(keys, []string{"a", "b"}) {
			t.Errorf("the keys are %q, %v", keys, err)
		}
		if _, err := overlay.Get(t.Context(), "t", "c"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("a deleted key gives %v", err)
		}
	})
}
