package queue

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/wire"
)

func push(t *testing.T, conn *Conn, lane string, job wire.Job) {
	t.Helper()
	if err := conn.PushJob(t.Context(), lane, job); err != nil {
		t.Fatal(err)
	}
}

func expectJob(t *testing.T, conn *Conn, lane, id string) {
	t.Helper()
	if job := must(conn.NextJob(t.Context(), lane))(t); job.ID != id {
		t.Errorf("got job %.20q, want %.20q", job.ID, id)
	}
}

func TestEachPullTakesOneJob(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort, "").URL()
	workers := []*Conn{dial(t, url, ""), dial(t, url, ""), dial(t, url, "")}
	for id := range 6 {
		push(t, workers[0], "lane", wire.Job{ID: strconv.Itoa(id)})
	}
	for id := range 6 {
		expectJob(t, workers[id%len(workers)], "lane", strconv.Itoa(id))
	}
}

func TestLanesAreApart(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	lanes := []string{wire.Skills{Rules: map[string]int{"tour": 1}}.Lane(), wire.Skills{Rules: map[string]int{"tour": 2}}.Lane()}
	push(t, conn, lanes[0], wire.Job{ID: "old rules"})
	push(t, conn, lanes[1], wire.Job{ID: "new rules"})
	expectJob(t, conn, lanes[1], "new rules")
	expectJob(t, conn, lanes[0], "old rules")
}

func TestALargeJobArrivesWhole(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	id := strings.Repeat("large", 1<<18)
	push(t, conn, "lane", wire.Job{ID: id})
	expectJob(t, conn, "lane", id)
}

func TestAPullEndsWithItsContext(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	ctx, cancel := context.WithTimeout(t.Context(), pullTime/20)
	defer cancel()
	if _, err := conn.NextJob(ctx, "lane"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAJobLeavesTheQueueBeforeItsLeaseEnds(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	push(t, conn, "lane", wire.Job{})
	life := must(conn.jetStream.Stream(t.Context(), jobStream))(t).CachedInfo().Config.MaxAge
	if life == 0 || life+wire.HelloInterval >= wire.SilenceLimit {
		t.Errorf("a job that is taken after %v cannot be mentioned within %v", life, wire.SilenceLimit)
	}
}
