package coordinator

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestAWorkerCannotSpeakForAnother(t *testing.T) {
	const token = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	server, err := queue.Embed("127.0.0.1:0", token)
	check(t, err)
	defer server.Close()
	own, err := server.Connect()
	check(t, err)
	defer own.Close()
	dial := func() *queue.Conn {
		conn, err := queue.Dial(server.URL(), token, slog.New(slog.DiscardHandler))
		check(t, err)
		t.Cleanup(conn.Close)
		return conn
	}
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	stop, err := r.Serve(own)
	check(t, err)
	defer stop()

	first, second := dial(), dial()
	hello := wire.Hello{Worker: "laptop", Threads: 1, Skills: tourSkills(1)}
	_, err = queue.Hellos.Call(t.Context(), first, hello)
	check(t, err)
	for _, hello.Leaving = range []bool{false, true} {
		if _, err := queue.Hellos.Call(t.Context(), second, hello); err == nil || !strings.Contains(err.Error(), "the same ID") {
			t.Errorf("leaving %t: got %v", hello.Leaving, err)
		}
	}
	if address := r.dispatcher(Plan{}).expectJobs(1)[0].address; address != first.Address() {
		t.Errorf("the job goes to %s, want %s", address, first.Address())
	}
}

func TestEachWorkerGetsJobsForItsOwnFreeSlots(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	d := r.dispatcher(Plan{})
	r.join("laptop", 1, 1)
	laptops := d.expectJobs(1)[0]
	r.join("server", 3, 1)
	for _, l := range d.expectJobs(3) {
		if l.worker != "server" {
			t.Errorf("%s got a job for which it has no slot", l.worker)
		}
	}
	r.finish(wire.Result{Job: laptops.job.ID})
	if next := d.expectJobs(1)[0]; next.worker != "laptop" {
		t.Errorf("the laptop's next job went to %s", next.worker)
	}

	_, err := r.greet(t.Context(), wire.Hello{Worker: "server", Leaving: true})
	check(t, err)
	d.expectJobs(0)
	if len(r.jobs) != 1 {
		t.Errorf("%d jobs remain, want the laptop's", len(r.jobs))
	}
}
