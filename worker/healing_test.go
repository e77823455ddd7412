package worker

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
)

// numbers is a game whose answer is its own score. Lower is better, down to 10.
type numbers struct{}

func (numbers) Info() games.Info {
	return games.Info{Name: "numbers", Direction: games.Minimise, AnswerEnding: ".number"}
}

func (numbers) Recognise(games.File) bool { return true }

func (n numbers) Load(context.Context, games.Source) (games.Problem, error) { return n, nil }

func (numbers) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	return judgeFrom10(ctx, answer)
}

// A testFarm is a real coordinator that notes the answers which it is sent.
type testFarm struct {
	*coordinator.Coordinator
	t    *testing.T
	path string

	mu   sync.Mutex
	sent []string
}

func openFarm(t *testing.T, path string) *testFarm {
	t.Helper()
	stored, err := store.OpenBolt(path)
	check(t, err)
	t.Cleanup(func() { _ = stored.Close() })
	all := problemfile.Catalogue{numbers{}}
	c, err := coordinator.Open(t.Context(), coordinator.Options{Store: stored, Games: all, Config: toyconfig.Load(t, all), Log: quiet})
	check(t, err)
	return &testFarm{Coordinator: c, t: t, path: path}
}

func newFarm(t *testing.T) *testFarm { return openFarm(t, filepath.Join(t.TempDir(), "farm.db")) }

// snapshot opens a copy of the farm as it is now.
func (f *testFarm) snapshot() *testFarm {
	data, err := os.ReadFile(f.path)
	check(f.t, err)
	path := filepath.Join(f.t.TempDir(), "farm.db")
	check(f.t, os.WriteFile(path, data, 0o600))
	return openFarm(f.t, path)
}

func (f *testFarm) Claim(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
	f.mu.Lock()
	f.sent = append(f.sent, string(claim.Answer))
	f.mu.Unlock()
	return f.Coordinator.Claim(ctx, claim)
}

// add returns a job for a version of the problem "town".
func (f *testFarm) add(content string) wire.Job {
	added, err := f.Add(f.t.Context(), api.Upload{File: games.File{Name: "town.txt", Data: []byte(content)}})
	check(f.t, err)
	return wire.Job{JobHeader: wire.JobHeader{Farm: f.ID(), Problem: wire.Ref{Game: "numbers", Name: "town", Revision: added.Problem.Revision}}}
}

// expect delivers, and checks what was sent and the farm's best afterwards.
func (f *testFarm) expect(outbox *Outbox, best string, sent ...string) {
	f.t.Helper()
	f.sent = nil
	check(f.t, outbox.Deliver(f.t.Context(), f))
	submission, _ := f.Submission(f.t.Context(), "town") // With no answer, Data is empty.
	if string(submission.Data) != best || !slices.Equal(f.sent, sent) {
		f.t.Errorf("the farm was sent %q and has %q, want %q and %q", f.sent, submission.Data, sent, best)
	}
}

func find(t *testing.T, outbox *Outbox, job wire.Job, scores ...int64) {
	t.Helper()
	for _, score := range scores {
		claim := claimOf(job.Farm, "", score)
		claim.Problem = job.Problem
		retainClaim(t, outbox, claim, nil)
	}
}

func restart(t *testing.T, outbox *Outbox) *Outbox {
	t.Helper()
	check(t, outbox.Close())
	return openOutbox(t, filepath.Dir(outbox.folder))
}

func TestAClaimGoesOnlyToItsOwnFarm(t *testing.T) {
	ours := newFarm(t)
	theirs := newFarm(t)
	theirs.add("a")
	outbox := openOutbox(t, t.TempDir())
	find(t, outbox, ours.add("a"), 20)
	theirs.expect(outbox, "", "20")
	outbox = restart(t, outbox)
	theirs.expect(outbox, "")
	if !outbox.idle() {
		t.Error("the other farm would be asked for ever")
	}
	outbox.askAgain()
	ours.expect(outbox, "20", "20")
}

func TestAValidClaimOutlivesAHigherInvalidOne(t *testing.T) {
	farm := newFarm(t)
	outbox := openOutbox(t, t.TempDir())
	find(t, outbox, farm.add("a"), 30, 5, 20)
	farm.expect(restart(t, outbox), "20", "5", "20")
}

func TestAFarmThatWentBackGetsItsBestAgain(t *testing.T) {
	root := t.TempDir()
	farm := newFarm(t)
	outbox := openOutbox(t, root)
	empty := farm.snapshot()
	job := farm.add("a")
	find(t, outbox, job, 30)
	farm.expect(outbox, "30", "30")
	older := farm.snapshot()
	find(t, outbox, job, 20)
	farm.expect(outbox, "20", "20")
	expectFiles(t, root, "*.claim", 0)
	expectFiles(t, root, "*.best", 1)
	expectFiles(t, root, "*.receipt", 1)

	outbox = restart(t, outbox)
	farm.snapshot().expect(outbox, "20")

	// A lesser answer is acknowledged before the worker knows of the loss.
	unnoticed := older.snapshot()
	find(t, outbox, job, 25)
	unnoticed.expect(outbox, "25", "25")
	unnoticed.expect(outbox, "20", "20")
	expectFiles(t, root, "*.best", 1)

	job.Best = new(int64(30))
	outbox.compareWith(job)
	older.expect(outbox, "20", "20")

	outbox.askAgain()
	empty.expect(outbox, "")
	empty.add("b")
	empty.expect(outbox, "")
	empty.add("a")
	empty.expect(outbox, "20", "20")
}

func TestASolversBestIsKeptAtItsJudgedScore(t *testing.T) {
	root := t.TempDir()
	farm := newFarm(t)
	outbox := openOutbox(t, root)
	c := &outputSender{worker: &worker{Options: Options{Outbox: outbox}}, job: farm.add("a").JobHeader}
	older := farm.snapshot()
	for _, output := range []string{"30", "20", "5", "25"} {
		c.send(t.Context(), solver.Output{Data: []byte(output)})
	}
	check(t, outbox.Deliver(t.Context(), farm))
	outbox = restart(t, outbox)
	farm.expect(outbox, "20")
	expectFiles(t, root, "*.best", 1)
	outbox.askAgain()
	older.expect(outbox, "20", "20")
}

func TestAClaimWaitsForARevisionThatTheFarmHasLost(t *testing.T) {
	farm := newFarm(t)
	outbox := openOutbox(t, t.TempDir())
	farm.add("a")
	older := farm.snapshot()
	find(t, outbox, farm.add("b"), 20)
	older.expect(outbox, "20", "20")
	older.expect(outbox, "20")
	expectWaiting(t, outbox, 20)
	older.add("b")
	older.expect(outbox, "20", "20")
	expectWaiting(t, outbox)
}

func TestBeatenAndRevokedAnswersAreDroppedUnsent(t *testing.T) {
	root := t.TempDir()
	farm := newFarm(t)
	outbox := openOutbox(t, root)
	job := farm.add("a")
	find(t, outbox, job, 30)
	farm.expect(outbox, "30", "30")
	_, err := farm.Import(t.Context(), "town", []byte("25"))
	check(t, err)
	outbox.askAgain()
	farm.expect(outbox, "25")
	expectFiles(t, root, "*.best", 0)

	find(t, outbox, job, 20)
	farm.expect(outbox, "20", "20")
	_, err = farm.Revoke(t.Context(), api.Revocation{Name: "town"})
	check(t, err)
	outbox.compareWith(job)
	farm.expect(outbox, "25")
	expectFiles(t, root, "*.best", 0)
	expectFiles(t, root, "*.receipt", 0)
}

func TestAnOutboxBesideTheStoreKeepsNoAcknowledgedAnswer(t *testing.T) {
	root := t.TempDir()
	farm := newFarm(t)
	outbox := openOutbox(t, root)
	outbox.SharesDiskWithStore = true
	find(t, outbox, farm.add("a"), 30)
	farm.expect(outbox, "30", "30")
	expectFiles(t, root, "*.*", 0)
}

func TestAWorkerOffersItsBestsToANewlyOpenedCoordinator(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	<-d.heartbeats
	<-d.heartbeats // The first reply has been read.
	held := newHeldClaim(storedClaim{Answer: []byte("kept")})
	held.receipt = &storedReceipt{Bests: []storedBest{{}}}
	d.outbox.mu.Lock()
	held.checked = d.outbox.epoch
	d.outbox.add(held)
	d.outbox.mu.Unlock()
	d.reply.Store(&wire.HeartbeatReply{Opening: "next"})
	if claim := <-d.claims; string(claim.Answer) != "kept" || !claim.Acknowledged {
		t.Errorf("it sends %+v", claim)
	}
}
