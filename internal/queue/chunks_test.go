package queue

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/wire"
)

func TestMessagesOfAnySizeGoBothWays(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	coordinator, worker := asCoordinator(t, url, farmToken), asWorker(t, url, workerToken)
	serve(t, Sources, coordinator, echoName)
	expectWork(t, coordinator, worker, 0)
	expectWork(t, coordinator, worker, 3<<20)
	subscriptions := func() int { return coordinator.nats.NumSubscriptions() + worker.nats.NumSubscriptions() }
	// Each has its inbox and its jobs, and the coordinator has the route.
	eventually(t, "the bodies to be released", func() bool { return subscriptions() == 5 })

	for size := maxChunkBytes - 100; size <= maxChunkBytes; size++ {
		expectWork(t, coordinator, worker, size)
	}
}

func TestARefusedRequestLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	serve(t, Sources, asCoordinator(t, url, farmToken), func(context.Context, wire.Ref) (wire.Source, error) {
		return wire.Source{}, errors.New("Redis is full")
	})
	worker := asWorker(t, url, workerToken)
	_, err := Sources.Call(t.Context(), worker, wire.Ref{Name: textOf(2 * maxChunkBytes)})
	expectError(t, err, "Redis is full")
	eventually(t, "only the inbox and the jobs to be subscribed to", func() bool { return worker.nats.NumSubscriptions() == 2 })
}

// On a slow link, pings and Heartbeats wait behind the chunks that have been asked for.
func TestAllTransfersOfALinkShareOneWindow(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	sender, worker := asCoordinator(t, url, farmToken), asWorker(t, url, workerToken)
	prefix := from(worker.Address())
	requests, err := sender.nats.SubscribeSync(bodySubject(prefix, "large"))
	check(t, err)
	check(t, sender.nats.Flush())

	const transfers, chunks = 16, chunksInFlight
	var fetches sync.WaitGroup
	for range transfers {
		fetches.Go(func() {
			header := nats.Header{bodyHeader: {"large"}, chunksHeader: {strconv.Itoa(chunks)}}
			if body, err := worker.fetch(t.Context(), header, prefix); string(body) != "0123" {
				t.Errorf("got %q, %v", body, err)
			}
		})
	}
	for range transfers * chunks {
		check(t, errors.Join(worker.nats.Flush(), sender.nats.Flush()))
		if waiting, _, _ := requests.Pending(); waiting > chunksInFlight {
			t.Errorf("%d chunks are asked for at once", waiting)
		}
		request, err := requests.NextMsgWithContext(t.Context())
		check(t, err)
		check(t, request.Respond(request.Data))
	}
	fetches.Wait()
}

// An unanswered request for a chunk would keep the window from all other transfers until it timed out.
func TestAFetchOfAReleasedBodyEndsWithoutATimeout(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	coordinator, worker := asCoordinator(t, url, farmToken), asWorker(t, url, workerToken)
	body := []byte(textOf(20 * maxChunkBytes))
	for range 20 {
		message := nats.NewMsg("large")
		held, err := worker.attach(message, body, to(worker.Address()))
		check(t, errors.Join(err, worker.nats.Flush()))
		go func() {
			<-held.progress
			held.release()
		}()
		if _, err := coordinator.fetch(t.Context(), message.Header, to(worker.Address())); err != nil && !errors.Is(err, nats.ErrNoResponders) {
			t.Fatal(err)
		}
	}
}
