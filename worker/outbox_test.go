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
	"strings"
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

// claimOf is a claim on a problem whose lower scores are better. Its answer is its score.
func claimOf(farm, problem string, score int64) wire.Claim {
	return wire.Claim{Farm: farm, Problem: wire.Ref{Name: problem}, Answer: strconv.AppendInt(nil, score, 10), Score: score}
}

func retainClaim(t *testing.T, outbox *Outbox, claim wire.Claim, judge judgeFunc) {
	t.Helper()
	_, err := outbox.retain(claim, games.Minimise, judge)
	check(t, err)
}

func retain(t *testing.T, outbox *Outbox, problem string, scores ...int64) {
	t.Helper()
	for _, score := range scores {
		retainClaim(t, outbox, claimOf("", problem, score), nil)
	}
}

// A recipient needs every answer, and replies to claims with its function.
type recipient func(wire.Claim) (wire.Receipt, error)

func (r recipient) Claim(_ context.Context, claim wire.Claim) (wire.Receipt, error) { return r(claim) }

func (recipient) Needs(_ context.Context, inventory wire.Inventory) (wire.Needs, error) {
	return wire.Needs{Answers: slices.Repeat([]wire.Need{wire.NeedNow}, len(inventory.Answers))}, nil
}

// expectOffers delivers to a farm that settles all claims or none, and checks their scores.
func expectOffers(t *testing.T, outbox *Outbox, settled bool, want ...int64) {
	t.Helper()
	var mu sync.Mutex
	var got []int64
	check(t, outbox.Deliver(t.Context(), recipient(func(claim wire.Claim) (wire.Receipt, error) {
		mu.Lock()
		defer mu.Unlock()
		got = append(got, claim.Score)
		if !settled {
			return wire.Receipt{}, nil
		}
		return wire.Receipt{Settled: true, ToBeat: &claim.Score}, nil
	})))
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("offered %v, want %v", got, want)
	}
}

func expectWaiting(t *testing.T, outbox *Outbox, want ...int64) {
	t.Helper()
	var got []int64
	for _, claim := range outbox.Unsettled() {
		got = append(got, claim.Score)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%v are waiting, want %v", got, want)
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
	err := outbox.Deliver(t.Context(), recipient(func(wire.Claim) (wire.Receipt, error) { return wire.Receipt{Settled: true}, away }))
	if !errors.Is(err, away) {
		t.Errorf("got %v", err)
	}
	expectOffers(t, outbox, false, 5, 10, 20, 30)
	check(t, outbox.Close())

	outbox = openOutbox(t, root)
	retain(t, outbox, "town", 11)
	retain(t, outbox, "village", 4)
	// 11 is not written at once, as 10 is on disk.
	expectFiles(t, root, "*.claim", 5)
	expectOffers(t, outbox, true, 4, 10)
	expectOffers(t, outbox, true)
	expectFiles(t, root, "*.claim", 0)
}

func TestABetterClaimOutlivesTheReceiptForTheLast(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	retain(t, outbox, "town", 20)
	check(t, outbox.Deliver(t.Context(), recipient(func(claim wire.Claim) (wire.Receipt, error) {
		retain(t, outbox, "town", 10)
		return wire.Receipt{Settled: true, ToBeat: &claim.Score}, nil
	})))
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
	expectFiles(t, root, "*.claim", 5)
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
		"newer.claim":           codec.Encode(codec.Format{Version: 200}, storedClaim{}),
	} {
		check(t, os.WriteFile(filepath.Join(root, "0", name), data, 0o644))
	}
	expectOffers(t, openOutbox(t, root), true)
	expectFiles(t, root, ".draft-*", 0)
	expectFiles(t, root, "*.claim", 2)
}

func TestNoDeclinedClaimIsDropped(t *testing.T) {
	outbox := openOutbox(t, t.TempDir())
	var scores []int64
	for score := range int64(summariesPerMessage + 3) {
		held := newHeldClaim(storedClaim{Problem: storedRef{Name: strconv.FormatInt(score, 10)}, Score: score})
		outbox.add(held)
		scores = append(scores, score)
	}
	expectOffers(t, outbox, false, scores...)
	expectOffers(t, outbox, true, scores...)
}

func TestClaimsForTwoFarmsDoNotDisplaceEachOther(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	retainClaim(t, outbox, claimOf("ours", "town", 1), nil)
	retainClaim(t, outbox, claimOf("theirs", "town", 2), nil)
	expectFiles(t, root, "*.claim", 2)
	expectOffers(t, outbox, true, 1, 2)
}

// judgeFrom10 finds every score below 10 invalid.
func judgeFrom10(_ context.Context, answer []byte) (games.Verdict, error) {
	score, err := strconv.ParseInt(string(answer), 10, 64)
	if err != nil || score < 10 {
		return games.Verdict{}, games.Invalid("too good")
	}
	return games.Verdict{Score: score}, nil
}

func TestOnlyAConfirmedClaimDisplacesOthers(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	for score := int64(20); score >= 4; score-- {
		retainClaim(t, outbox, claimOf("", "town", score), judgeFrom10)
	}
	outbox.thin(t.Context())
	expectWaiting(t, outbox, 4, 5, 6, 7, 8, 9, 10)
	expectFiles(t, root, "*.claim", 7)
}

func TestAWorkerThatCannotJudgeKeepsAllAndHoldsJobsBack(t *testing.T) {
	outbox := openOutbox(t, t.TempDir())
	for score := range int64(fullBacklogClaims) {
		retain(t, outbox, "town", score)
	}
	outbox.thin(t.Context())
	town := backlogKey{problem: wire.Ref{Name: "town"}}
	village := backlogKey{problem: wire.Ref{Name: "village"}}
	if !outbox.backlogIsFull(town) || outbox.backlogIsFull(village) {
		t.Error("the wrong backlog is full")
	}
	expectOffers(t, outbox, true, 0)
	expectWaiting(t, outbox)
}

// block makes a folder unwritable, even for root, until the function that it returns is called.
func block(t *testing.T, folder string) (unblock func()) {
	check(t, os.Rename(folder, folder+".away"))
	check(t, os.WriteFile(folder, nil, 0o644))
	return func() {
		check(t, os.Remove(folder))
		check(t, os.Rename(folder+".away", folder))
	}
}

// useFolders sets the user's cache folder and the temporary folder.
func useFolders(t *testing.T, cache, temporary string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
}

func holdInMemory(t *testing.T, root string) (outbox *Outbox, unblock func()) {
	t.Helper()
	outbox = openOutbox(t, root)
	unblock = block(t, outbox.folder)
	if _, err := outbox.retain(claimOf("", "town", 7), games.Minimise, nil); err == nil {
		t.Fatal("the claim was written")
	}
	return outbox, unblock
}

func TestAClaimIsWrittenOnceThereIsRoom(t *testing.T) {
	root := t.TempDir()
	outbox, unblock := holdInMemory(t, root)
	unblock()
	check(t, outbox.writeAll())
	expectFiles(t, root, "*.claim", 1)
}

func TestClaimsInMemoryGoToTheSpareFolderAndComeBack(t *testing.T) {
	root := t.TempDir()
	useFolders(t, t.TempDir(), t.TempDir())
	outbox, unblock := holdInMemory(t, root)
	spare, err := outbox.spareFolder()
	check(t, err)
	if err := outbox.Close(); !errors.Is(err, ErrNotWritten) || !strings.Contains(err.Error(), spare) {
		t.Fatalf("closing gives %v", err)
	}
	unblock()
	expectOffers(t, openOutbox(t, t.TempDir()), true)
	expectOffers(t, openOutbox(t, root), true, 7)
	expectFiles(t, filepath.Dir(spare), "*", 0)
}

func TestTheTemporaryFolderIsTheLastResort(t *testing.T) {
	root := t.TempDir()
	temporary := t.TempDir()
	useFolders(t, os.DevNull, temporary)
	outbox, unblock := holdInMemory(t, root)
	if err := outbox.Close(); !errors.Is(err, ErrNotWritten) || !strings.Contains(err.Error(), temporary) {
		t.Fatalf("closing gives %v", err)
	}
	unblock()
	saved, err := filepath.Glob(filepath.Join(temporary, "*", "*"))
	check(t, err)
	for _, path := range saved {
		check(t, os.Rename(path, filepath.Join(outbox.folder, filepath.Base(path))))
	}
	expectOffers(t, openOutbox(t, root), true, 7)

	useFolders(t, os.DevNull, os.DevNull)
	outbox, _ = holdInMemory(t, root)
	if err := outbox.Close(); err == nil || strings.Contains(err.Error(), "saved") {
		t.Errorf("with no folder, closing gives %v", err)
	}
}

func TestAQuickClaimIsWrittenOnlyIfTheFarmIsSlowToSettleIt(t *testing.T) {
	root := t.TempDir()
	outbox := openOutbox(t, root)
	_, err := outbox.retainQuick(claimOf("", "town", 5), games.Maximise, nil)
	check(t, err)
	check(t, outbox.writeOlderThan(time.Hour))
	expectFiles(t, root, "*"+claimEnding, 0)
	check(t, outbox.Close())
	expectFiles(t, root, "*"+claimEnding, 1)
}
