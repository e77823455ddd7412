package worker

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestEveryOutputWaitsOnDiskBesideTheBest(t *testing.T) {
	root := t.TempDir()
	log := slog.New(slog.DiscardHandler)
	outbox, err := OpenOutbox(root, log)
	check(t, err)
	problem := wire.Ref{Game: "tour", Name: "town"}
	retainClaim(t, outbox, wire.Claim{Problem: problem, Answer: []byte("best"), Score: -5}, nil)
	c := &outputSender{worker: &worker{Options: Options{Outbox: outbox, Log: log}}, job: wire.JobHeader{ID: "long", Problem: problem}}
	for i := range 9 {
		c.send(t.Context(), solver.Output{Data: fmt.Append(nil, i)})
	}
	// As it does with a checkpoint that has not changed since it was last read.
	c.send(t.Context(), solver.Output{Data: []byte("8")})
	check(t, outbox.Close())

	next, err := OpenOutbox(root, log)
	check(t, err)
	defer func() { check(t, next.Close()) }()
	var mu sync.Mutex
	var offered []string
	check(t, next.Deliver(t.Context(), recipient(func(claim wire.Claim) (wire.Receipt, error) {
		mu.Lock()
		defer mu.Unlock()
		offered = append(offered, string(claim.Answer))
		return wire.Receipt{Settled: true}, nil
	})))
	slices.Sort(offered)
	if !slices.Equal(offered, []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "best"}) || !next.idle() {
		t.Errorf("the next worker offers %q", offered)
	}
}

func TestFewerOutputsAreReadWhileManyWait(t *testing.T) {
	c := &outputSender{worker: &worker{Options: Options{Outbox: openOutbox(t, t.TempDir())}}}
	start := time.Now()
	for elapsed := time.Duration(0); elapsed < 24*time.Hour; elapsed += 10 * time.Second {
		if now := start.Add(elapsed); c.ready(now) {
			held := newHeldClaim(storedClaim{Answer: fmt.Append(nil, elapsed), Output: &storedOutput{}, Found: now})
			held.written = true
			c.worker.Outbox.add(held)
			c.sent = append(c.sent, held)
		}
	}
	if read := len(c.sent); read <= fullBacklogClaims || read > fullBacklogClaims+30 {
		t.Errorf("%d outputs were read in a day", read)
	}
}
