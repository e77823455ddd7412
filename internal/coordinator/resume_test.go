package coordinator

import (
	"errors"
	"testing"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

func TestADamagedPopulationCostsNoBestButANewerOneIsRefused(t *testing.T) {
	r := newRig(t, numbers{})
	r.scoring("a", 7)
	spoil := func(value ...byte) {
		check(t, r.store.Write(t.Context(), store.Change{Table: populationsTable, Key: "numbers/a/", Value: value}))
	}

	spoil(storeFormat.Version, 0xFF)
	restarted := r.restart(numbers{})
	restarted.expectBest("a", "7", "7")
	restored := newRig(t, numbers{})
	restored.restore(restarted.backup())
	restored.expectBest("a", "7", "7")

	spoil(storeFormat.Version + 1)
	if _, err := Open(t.Context(), r.options(numbers{})); !errors.Is(err, codec.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
