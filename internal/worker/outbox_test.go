package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

var quiet = slog.New(slog.DiscardHandler)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openOutbox(t *testing.T, root string) *Outbox {
	t.Helper()
	outbox, err := OpenOutbox(root, quiet)
	check(t, err)
	t.Cleanup(func() { _ = outbox.Close() })
	return outbox
}

func retain(t *testing.T, outbox *Outbox, problem string, scores ...int64) {
	t.Helper()
	for _, score := range scores {
		check(t, outbox.retain(wire.Claim{Problem: wire.Ref{Name: problem}, Score: score}, games.Minimise))
	}
}

// expectOffers delivers to a farm that settles all claims or none, and checks their scores.
func expectOffers(t *testing.T, outbox *Outbox, settled bool, want ...int64) {
	t.Helper()
	var mu sync.Mutex
	var got []int64
	check(t, outbox.Deliver(t.Context(), func(_ context.Context, claim wire.Claim) (wire.Receipt, error) {
		mu.Lock()
		defer mu.Unlock()
		got = append(got, claim.Score)
		return wire.Receipt{Settled: settled}, nil
	}))
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("offered %v, want %v", got, want)
	}
}

func expectFiles(t *testing.T, root, pattern string, want int) {
	t.Helper()
	if files, err := filepath.Glob(filepath.Join(root, "*", pattern)); err != nil || len(files) != want {
		t.Errorf("%s matches %v, %v; want %d", pattern, files, err, want)
	}
}

func TestTheBestOfEachProblemStaysUntilSettled(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	retain(t, outbox, "town", 30, 10, 20)
	retain(t, outbox, "village", 5)
	away := errors.New("away")
	err := outbox.Deliver(t.Context(), func(context.Context, wire.Claim) (wire.Receipt, error) { return wire.Receipt{Settled: true}, away })
	if !errors.Is(err, away) {
		t.Errorf("got %v", err)
	}
	expectOffers(t, outbox, false, 5, 10)
	check(t, outbox.Close())

	outbox = openOutbox(t, root)
	retain(t, outbox, "town", 11)
	retain(t, outbox, "village", 4)
	expectFiles(t, root, "*.claim", 2)
	expectOffers(t, outbox, true, 4, 10)
	expectOffers(t, outbox, true)
	expectFiles(t, root, "*.claim", 0)
}

func TestABetterClaimOutlivesTheReceiptForTheLast(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	retain(t, outbox, "town", 20)
	check(t, outbox.Deliver(t.Context(), func(_ context.Context, claim wire.Claim) (wire.Receipt, error) {
		claim.Score = 10
		return wire.Receipt{Settled: true}, outbox.retain(claim, games.Minimise)
	}))
	check(t, outbox.Close())
	expectOffers(t, openOutbox(t, root), true, 10)
}

func TestWorkersShareARootAndAdoptOrphans(t *testing.T) {
	root := t.TempDir()
	var stopped []*Outbox
	for _, score := range []int64{20, 10, 30} {
		outbox := openOutbox(t, root)
		retain(t, outbox, "town", score)
		expectOffers(t, outbox, false, score)
		stopped = append(stopped, outbox)
	}
	retain(t, stopped[2], "village", 7)
	living := openOutbox(t, root)
	retain(t, living, "town", 1)
	for _, outbox := range stopped {
		check(t, outbox.Close())
	}

	heir := openOutbox(t, root)
	expectFiles(t, root, "*.claim", 3)
	expectOffers(t, openOutbox(t, root), true)
	check(t, heir.Close())
	expectOffers(t, openOutbox(t, root), true, 7, 10)
	expectOffers(t, living, true, 1)
	expectFiles(t, root, "lock", 4)
}

func TestDraftsGoButUnreadableClaimsStay(t *testing.T) {
	root := t.TempDir()
	check(t, openOutbox(t, root).Close())
	for name, data := range map[string][]byte{
		".draft-" + rand.Text(): []byte("half"),
		"damaged.claim":         []byte("\x01half"),
		"newer.claim":           codec.Encode(codec.Format{Version: 200}, heldClaim{}),
	} {
		check(t, os.WriteFile(filepath.Join(root, "0", name), data, 0o644))
	}
	expectOffers(t, openOutbox(t, root), true)
	expectFiles(t, root, ".draft-*", 0)
	expectFiles(t, root, "*.claim", 2)
}

func TestOnlyTheLatestDeclinedClaimsAreKept(t *testing.T) {
	outbox := openOutbox(t, t.TempDir())
	var scores []int64
	for score := range int64(mostDeclined + 3) {
		claim := wire.Claim{Problem: wire.Ref{Name: strconv.FormatInt(score, 10)}, Score: score}
		outbox.hold(&heldClaim{Claim: claim, Found: time.Unix(score, 0)})
		scores = append(scores, score)
	}
	// A farm that cannot be reached has declined nothing.
	_ = outbox.Deliver(t.Context(), func(context.Context, wire.Claim) (wire.Receipt, error) { return wire.Receipt{}, os.ErrDeadlineExceeded })
	expectOffers(t, outbox, false, scores...)
	expectOffers(t, outbox, false, scores[3:]...)
}
