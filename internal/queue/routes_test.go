package queue

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

func serve[Request, Reply any](t *testing.T, route Route[Request, Reply], conn *Conn, handle func(context.Context, Request) (Reply, error)) {
	t.Helper()
	t.Cleanup(must(route.Serve(t.Context(), conn, handle))(t))
}

func echoName(_ context.Context, ref wire.Ref) (wire.Source, error) {
	return wire.Source{File: games.File{Name: ref.Name}}, nil
}

func TestMessagesOfAnySizeGoBothWays(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort, "").URL()
	serve(t, Sources, dial(t, url, ""), echoName)
	conn := dial(t, url, "")
	for _, size := range []int{0, largestBody - 100, largestBody, 2 << 20} {
		name := strings.Repeat("x", size)
		if source := must(Sources.Call(t.Context(), conn, wire.Ref{Name: name}))(t); source.File.Name != name {
			t.Errorf("%d bytes came back as %d", size, len(source.File.Name))
		}
	}
	if left, err := must(conn.parcels(t.Context()))(t).List(t.Context()); !errors.Is(err, jetstream.ErrNoObjectsFound) {
		t.Errorf("%d parcels are left behind: %v", len(left), err)
	}
}

func TestACallerLearnsWhatWentWrong(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	_, err := Claims.Call(t.Context(), conn, wire.Claim{})
	expectError(t, err, "no coordinator is running")

	serve(t, Claims, conn, func(context.Context, wire.Claim) (wire.Receipt, error) {
		return wire.Receipt{}, errors.New("the disk\r\nis full")
	})
	_, err = Claims.Call(t.Context(), conn, wire.Claim{})
	expectError(t, err, "the coordinator says: the disk is full")
}

func TestANewerMessageIsRefusedByName(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	serve(t, Sources, conn, echoName)
	newer := codec.Encode(codec.Format{Version: 200}, wire.Ref{})
	reply := must(conn.nats.RequestWithContext(t.Context(), Sources.subject, newer))(t)
	expectError(t, errors.New(reply.Header.Get(errorHeader)), "message version 200 was written by a newer evofarm")
}

func TestASlowRequestHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	conn := dial(t, embed(t, anyPort, "").URL(), "")
	meeting := make(chan struct{})
	serve(t, Hellos, conn, func(context.Context, wire.Hello) (wire.Welcome, error) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-t.Context().Done():
		}
		return wire.Welcome{}, nil
	})
	errs := make(chan error)
	for range 2 {
		go func() {
			_, err := Hellos.Call(t.Context(), conn, wire.Hello{})
			errs <- err
		}()
	}
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Error(err)
	}
}
