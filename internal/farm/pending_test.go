//go:build unix

package farm

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A fullStore refuses every write. It calls refused for each that has an answer.
type fullStore struct {
	store.Store
	refused func()
}

func (s fullStore) Write(_ context.Context, changes ...store.Change) error {
	if slices.ContainsFunc(changes, func(change store.Change) bool { return change.Table == "answers" }) {
		s.refused()
	}
	return syscall.ENOSPC
}

func fillStore(f *Farm, refused func()) {
	f.overlay.Store = fullStore{f.store, refused}
}

func TestASearchInStepsOnAFullStoreEndsWithItsBest(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	f := openFarm(t, options)
	problems := add(t, f, town)
	fillStore(f, func() {})
	if err := f.Solve(t.Context(), problems, Budget{Steps: 20_000, Threads: 1}); !errors.Is(err, ErrNotStored) || !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("it ends with %v", err)
	}
	found := best(t, f, "town")
	check(t, f.Close())
	if next := best(t, openFarm(t, options), "town"); *next.Problem.Score != *found.Problem.Score {
		t.Errorf("the run found %s, and the next start has %s", found.Problem.Score, next.Problem.Score)
	}
}

func TestASolversAnswerIsJudgedAfterAnInterruptOnAFullStore(t *testing.T) {
	t.Parallel()
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	pushSolvers(t, f, digits+"solvers:\n  - {name: copier, command: cat}\n")
	problems := add(t, f, blank)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	fillStore(f, interrupt)
	if err := f.Solve(ctx, problems, Budget{Threads: 1}); !errors.Is(err, ErrNotStored) {
		t.Fatalf("it ends with %v", err)
	}
	expectScore(t, f, "7")
}

func TestAnOutboxIsLeftAloneByAnotherFarmInItsFolder(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	ours := openFarm(t, options)
	problems := add(t, ours, town)
	fillStore(ours, func() {})
	if err := ours.Solve(t.Context(), problems, Budget{Steps: 1000, Threads: 1}); !errors.Is(err, ErrNotStored) {
		t.Fatalf("it ends with %v", err)
	}
	check(t, ours.Close())

	theirs := openFarm(t, optionsFor(t, toygame.Tour{}))
	add(t, theirs, town)
	sharing := &Farm{Coordinator: theirs.Coordinator, options: options}
	check(t, sharing.judgePending(t.Context()))
	if _, err := theirs.Submission(t.Context(), "town"); !errors.Is(err, api.ErrUnsolved) {
		t.Errorf("the other farm took the claim: %v", err)
	}
	best(t, openFarm(t, options), "town")
}
