package worker

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestTheLatestDraftsWaitOnDiskBesideTheBest(t *testing.T) {
	root, log := t.TempDir(), slog.New(slog.DiscardHandler)
	outbox, err := OpenOutbox(root, log)
	check(t, err)
	problem := wire.Ref{Game: "tour", Name: "town"}
	check(t, outbox.retain(wire.Claim{Problem: problem, Answer: []byte("best"), Score: -5}, games.Maximise))
	c := &courier{worker: &worker{Options: Options{Outbox: outbox, Log: log}}, job: wire.Job{ID: "long", Problem: problem}}
	for i := range 9 {
		c.carry(t.Context(), solver.Output{Data: fmt.Append(nil, i)})
	}
	// As it does with a checkpoint that has not changed since it was last read.
	c.carry(t.Context(), solver.Output{Data: []byte("8")})
	check(t, outbox.Close())

	next, err := OpenOutbox(root, log)
	check(t, err)
	defer func() { check(t, next.Close()) }()
	var mu sync.Mutex
	var offered []string
	check(t, next.Deliver(t.Context(), func(_ context.Context, claim wire.Claim) (wire.Receipt, error) {
		mu.Lock()
		defer mu.Unlock()
		offered = append(offered, string(claim.Answer))
		return wire.Receipt{Settled: true}, nil
	}))
	if slices.Sort(offered); !slices.Equal(offered, []string{"3", "4", "5", "6", "7", "8", "best"}) || !next.empty() {
		t.Errorf("the next worker offers %q", offered)
	}
}
