package worker

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv"
)

// messages is a log that passes on what each record says.
type messages struct {
	slog.Handler
	said chan string
}

func (messages) Enabled(context.Context, slog.Level) bool { return true }

func (m messages) Handle(_ context.Context, record slog.Record) error {
	m.said <- record.Message
	return nil
}

// expectOnly runs a worker of many threads until it has logged all that is
// wanted, and checks that it logged nothing else.
func expectOnly(t *testing.T, address string, want ...string) {
	t.Helper()
	conn, err := queue.Dial(address, "", quiet)
	check(t, err)
	defer conn.Close()
	log := messages{slog.DiscardHandler, make(chan string, 1000)}
	options := Options{Conn: conn, Outbox: openOutbox(t, t.TempDir()), Threads: 16, Log: slog.New(log)}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = Run(ctx, options) })

	var got []string
	for slices.ContainsFunc(want, func(message string) bool { return !slices.Contains(got, message) }) {
		got = append(got, <-log.said)
	}
	stop()
	running.Wait()
	if len(got)+len(log.said) != len(want) {
		t.Errorf("logged %q and %d more, want %q", got, len(log.said), want)
	}
}

func TestAnAbsentQueueIsLoggedOnce(t *testing.T) {
	t.Parallel()
	expectOnly(t, testenv.FreeAddress(t), "waiting for the farm")
}
