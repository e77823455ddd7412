package dispatch

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	realworker "github.com/evofarm/evofarm/worker"
)

const token = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// A link is a real NATS server that a rig serves.
type link struct {
	rig  rig
	url  string
	conn *queue.Conn
	stop func()
}

func (r rig) serve() link {
	server, err := queue.Embed("127.0.0.1:0", token)
	check(r.t, err)
	r.t.Cleanup(server.Close)
	conn, err := server.Connect()
	check(r.t, err)
	r.t.Cleanup(conn.Close)
	stop, err := r.Serve(conn)
	check(r.t, err)
	stop = sync.OnceFunc(stop)
	r.t.Cleanup(stop)
	return link{r, server.URL(), conn, stop}
}

func (l link) dial() *queue.Conn {
	conn, err := queue.Dial(l.url, token, quiet)
	check(l.rig.t, err)
	l.rig.t.Cleanup(conn.Close)
	return conn
}

// search runs a plan with a real worker of one slot, until the plan is done or ctx ends.
func (l link) search(ctx context.Context, plan Plan) {
	outbox, err := realworker.OpenOutbox(l.rig.t.TempDir(), quiet)
	check(l.rig.t, err)
	options := realworker.Options{Conn: l.dial(), Games: l.rig.registry.State().Games, Outbox: outbox, Threads: 1, Log: quiet}
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { _ = realworker.Run(ctx, options) })
	l.rig.Run(ctx, l.conn, plan)
	cancel()
	working.Wait()
	check(l.rig.t, outbox.Close())
}

// searchUntil runs the farm until a condition holds.
func (l link) searchUntil(holds func() bool) {
	ctx, cancel := context.WithCancel(l.rig.t.Context())
	var searching sync.WaitGroup
	searching.Go(func() { l.search(ctx, Plan{}) })
	for poll := time.Tick(10 * time.Millisecond); !holds(); {
		<-poll
	}
	cancel()
	searching.Wait()
}

func TestAWorkerCannotSpeakForAnother(t *testing.T) {
	r, _ := crew(t)
	l := r.serve()
	first, second := l.dial(), l.dial()
	heartbeat := wire.Heartbeat{Worker: "laptop", Threads: 1, Capabilities: tourCapabilities(1)}
	_, err := queue.Heartbeats.Call(t.Context(), first, heartbeat)
	check(t, err)
	for _, heartbeat.Leaving = range []bool{false, true} {
		if _, err := queue.Heartbeats.Call(t.Context(), second, heartbeat); err == nil || !strings.Contains(err.Error(), "the same ID") {
			t.Errorf("leaving %t: got %v", heartbeat.Leaving, err)
		}
	}
	if address := r.nextJob().address; address != first.Address() {
		t.Errorf("the job goes to %s, want %s", address, first.Address())
	}
}

func TestJobsLeftInOneQueueTakeNoSlotsInTheNext(t *testing.T) {
	r, _ := crew(t)
	for _, worker := range []string{"first", "second"} {
		l := r.serve()
		r.join(worker, 1)
		r.expectJobs(1)
		l.stop()
	}
	if workforce := r.Workforce(); workforce.Jobs != (api.JobCounts{}) || len(workforce.Workers) > 0 {
		t.Errorf("the workforce is %+v", workforce)
	}
}

// awaitReceipt asks for a pending verdict as a worker does, without the answer's bytes.
func awaitReceipt(t *testing.T, conn *queue.Conn, receipt wire.Receipt) wire.Receipt {
	for poll := time.Tick(10 * time.Millisecond); receipt.Pending; <-poll {
		var err error
		receipt, err = queue.Claims.Call(t.Context(), conn, wire.Claim{Ticket: receipt.Ticket})
		check(t, err)
	}
	return receipt
}

func TestASlowJudgeThatDisagreesIsRunOnce(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	var judgements atomic.Int32
	r := newRig(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
		judgements.Add(1)
		<-release
		return nil
	}})
	claim := wire.Claim{Problem: r.add(street(0, 1, 2, 3)), Answer: []byte(swapped), Score: 1, Origin: searched}
	conn := r.serve().dial()
	call := func(claim wire.Claim) wire.Receipt {
		receipt, err := queue.Claims.Call(t.Context(), conn, claim)
		check(t, err)
		return receipt
	}
	_, err := queue.Heartbeats.Call(t.Context(), conn, wire.Heartbeat{Worker: "laptop", Threads: 1, Capabilities: tourCapabilities(1)})
	check(t, err)
	first := call(claim)
	if again := call(wire.Claim{Ticket: first.Ticket}); !first.Pending || first.Ticket == "" || !reflect.DeepEqual(again, first) {
		t.Fatalf("the receipts are %+v and %+v", first, again)
	}
	if unknown := call(wire.Claim{Ticket: "of another coordinator"}); !unknown.Pending || unknown.Ticket != "" {
		t.Errorf("an unknown ticket gets %+v", unknown)
	}
	close(release)
	receipt := awaitReceipt(t, conn, first)
	if !receipt.Settled || len(receipt.Bests) != 1 || *receipt.ToBeat != 8 || r.worker("laptop").MisscoredAnswers != 1 {
		t.Errorf("the receipt is %+v, and the worker %+v", receipt, r.worker("laptop"))
	}
	if resent := awaitReceipt(t, conn, call(claim)); !resent.Settled || judgements.Load() != 1 {
		t.Errorf("sent again, the claim gets %+v after %d judgements", resent, judgements.Load())
	}
}

func TestAHangingJudgeHoldsUpNoOtherProblem(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	var hung atomic.Bool
	r := newRig(t, toygame.Tour{BeforeJudge: func(ctx context.Context, file string, _ []byte) error {
		if strings.HasPrefix(file, "street") {
			hung.Store(true)
			<-ctx.Done()
		}
		return ctx.Err()
	}}, "judge_time=1h")
	r.add(street(0, 1, 2, 3))
	addTown := sync.OnceValue(func() records.FileKey { return records.KeyOf(r.add(toygame.Cities("town", 5, 1))) })
	r.serve().searchUntil(func() bool { return hung.Load() && r.bests.File(addTown()).Score != nil })
	if best := r.part().Best(); best != nil {
		t.Errorf("the hung problem has the best %+v", best)
	}
}

func TestAWorkersAnswerThatOutlastsTheJudgesTimeIsKeptAndSettled(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	r := newRig(t, toygame.Tour{BeforeJudge: func(ctx context.Context, _ string, _ []byte) error {
		<-ctx.Done()
		return ctx.Err()
	}}, "judge_time=1200ms")
	r.add(street(0, 1, 2, 3))
	// A job in steps ends only once its claim is settled.
	r.serve().search(t.Context(), Plan{Steps: 100})
	if rejects := r.part().Ledger.Rejects; len(rejects) != 1 || !rejects[0].JudgeFailed() || r.StepsDone() != 100 {
		t.Errorf("after %d steps, the rejects are %+v", r.StepsDone(), rejects)
	}
}

func TestARealWorkerRunsOneJobForManyRounds(t *testing.T) {
	t.Parallel()
	r := newRig(t, toygame.Tour{}, "job.time=2ms", "job.max_time=2ms")
	r.add(toygame.Cities("town", 30, 1))
	r.serve().searchUntil(func() (long bool) {
		r.with(func(s *state) {
			for _, j := range s.jobs {
				long = j.reported >= 20 && len(j.job.Parents) > 0
			}
		})
		return long && r.part().Best() != nil
	})
	if jobs := r.Workforce().Jobs; jobs.Done < 20 || jobs.Failed > 0 || r.activity().Parents == 0 {
		t.Errorf("the jobs are %+v, and the activity %+v", jobs, r.activity())
	}
}

func TestARunInStepsRepeatsExactly(t *testing.T) {
	t.Parallel()
	run := func() (found []string) {
		r := newRig(t, toygame.Tour{}, "strategy=auto", "job.steps=300")
		for i := range 3 {
			r.add(toygame.Cities(fmt.Sprint("town", i), 30, uint64(i)))
		}
		r.serve().search(t.Context(), Plan{Steps: 20_000, Seed: 5})
		for _, f := range r.bests.Files() {
			found = append(found, fmt.Sprint(f.Parts[0].Best().Hash, r.Activity(f.Key).Copies))
		}
		return found
	}
	if first, second := run(), run(); !slices.Equal(first, second) {
		t.Errorf("one run finds %q, and another %q", first, second)
	}
}
