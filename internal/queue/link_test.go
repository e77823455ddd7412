package queue

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestACallEndsWhenItsLinkDrops(t *testing.T) {
	t.Parallel()
	server := embed(t, anyPort, "")
	link := testenv.NewProxy(t, server.nats.Addr().String())
	serve(t, Claims, dial(t, server.URL(), ""), func(ctx context.Context, _ wire.Claim) (wire.Receipt, error) {
		link.Cut()
		<-ctx.Done()
		return wire.Receipt{}, nil
	})
	conn := dial(t, link.Address, "")
	if conn.Fault() != nil {
		t.Fatal(conn.Fault())
	}
	patient := Claims
	patient.patience = transferTime
	if _, err := patient.Call(t.Context(), conn, wire.Claim{}); !LinkIsDown(err) || !LinkIsDown(conn.Fault()) {
		t.Errorf("got %v, with the fault %v", err, conn.Fault())
	}
}

func TestALinkThatSwallowsEverythingIsReplaced(t *testing.T) {
	t.Parallel()
	link := testenv.NewProxy(t, embed(t, anyPort, "").nats.Addr().String())
	conn := dial(t, link.Address, "")
	changes := conn.nats.StatusChanged(nats.CONNECTED)
	link.Hold()
	link.Mend()
	// This is more than the sockets can hold, so the client is stuck in a write.
	go func() {
		for filler := make([]byte, largestBody); conn.nats.Publish("filler", filler) == nil; {
			continue
		}
	}()
	if _, err := conn.NextJob(t.Context(), "lane"); err == nil {
		t.Error("a job came through a black hole")
	}
	<-changes
}

func TestASoundCoordinatorIsHeardBesideOneThatIsCutOff(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort, "").URL()
	failed := make(chan struct{}, 1)
	serve(t, Sources, dial(t, url, ""), func(context.Context, wire.Ref) (wire.Source, error) {
		failed <- struct{}{}
		return wire.Source{}, errors.New("Redis does not answer")
	})
	serve(t, Sources, dial(t, url, ""), func(ctx context.Context, ref wire.Ref) (wire.Source, error) {
		<-failed
		return echoName(ctx, ref)
	})
	if source := must(Sources.Call(t.Context(), dial(t, url, ""), wire.Ref{Name: "mine"}))(t); source.File.Name != "mine" {
		t.Errorf("the reply is %+v", source)
	}
}

func TestAnUnansweredRequestLeavesOneParcelForOthersToRead(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	serve(t, Sources, conn, func(context.Context, wire.Ref) (wire.Source, error) {
		return wire.Source{}, errors.New("Redis is full")
	})
	for range 2 {
		_, err := Sources.Call(t.Context(), conn, wire.Ref{Name: strings.Repeat("x", 2*largestBody)})
		expectError(t, err, "Redis is full")
	}
	if left, err := must(conn.parcels(t.Context()))(t).List(t.Context()); len(left) != 1 {
		t.Errorf("%d parcels are left: %v", len(left), err)
	}
}
