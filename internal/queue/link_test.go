package queue

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestACallEndsWhenItsLinkDrops(t *testing.T) {
	t.Parallel()
	server := embed(t, anyPort)
	link := testenv.NewProxy(t, server.nats.Addr().String())
	serve(t, Claims, asCoordinator(t, server.URL(), farmToken), func(ctx context.Context, _ wire.Claim) (wire.Receipt, error) {
		link.Cut()
		<-ctx.Done()
		return wire.Receipt{}, nil
	})
	conn := asWorker(t, link.Address, workerToken)
	if conn.Fault() != nil {
		t.Fatal(conn.Fault())
	}
	patient := Claims
	patient.timeout = time.Hour
	if _, err := patient.Call(t.Context(), conn, wire.Claim{}); !LinkIsDown(err) || !LinkIsDown(conn.Fault()) {
		t.Errorf("got %v, with the fault %v", err, conn.Fault())
	}
}

func TestALinkThatSwallowsEverythingIsReplaced(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	link := testenv.NewProxy(t, embed(t, anyPort).nats.Addr().String())
	conn := asWorker(t, link.Address, workerToken)
	changes := conn.nats.StatusChanged(nats.CONNECTED)
	link.Hold()
	link.Mend()
	// This is more than the sockets can hold, so the client is stuck in a write.
	go func() {
		for filler := make([]byte, maxChunkBytes); conn.nats.Publish("filler", filler) == nil; {
			continue
		}
	}()
	if _, err := Heartbeats.Call(t.Context(), conn, wire.Heartbeat{}); err == nil {
		t.Error("a reply came through a black hole")
	}
	<-changes
}

func TestASoundCoordinatorIsHeardBesideOneThatIsCutOff(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	failed := make(chan struct{}, 1)
	serve(t, Sources, asCoordinator(t, url, farmToken), func(context.Context, wire.Ref) (wire.Source, error) {
		failed <- struct{}{}
		return wire.Source{}, errors.New("Redis does not answer")
	})
	serve(t, Sources, asCoordinator(t, url, farmToken), func(ctx context.Context, ref wire.Ref) (wire.Source, error) {
		<-failed
		return echoName(ctx, ref)
	})
	// Both fetch a large request.
	name := textOf(3 * maxChunkBytes)
	if source, err := Sources.Call(t.Context(), asWorker(t, url, workerToken), wire.Ref{Name: name}); source.File.Name != name {
		t.Errorf("the reply has %d bytes: %v", len(source.File.Name), err)
	}
}
