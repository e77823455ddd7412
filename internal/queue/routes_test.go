package queue

import (
	"context"
	"errors"
	"testing"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestACallerLearnsWhatWentWrong(t *testing.T) {
	t.Parallel()
	conn := asCoordinator(t, embed(t, anyPort).URL(), farmToken)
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
	conn := asCoordinator(t, embed(t, anyPort).URL(), farmToken)
	serve(t, Sources, conn, echoName)
	newer := codec.Encode(codec.Format{Version: 200}, wire.Ref{})
	reply, err := conn.nats.RequestWithContext(t.Context(), from(conn.Address())+Sources.name, newer)
	check(t, err)
	expectError(t, errors.New(reply.Header.Get(errorHeader)), "message version 200 was written by a newer evofarm")
}

func TestASlowRequestHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	conn := asCoordinator(t, embed(t, anyPort).URL(), farmToken)
	meeting := make(chan struct{})
	serve(t, Heartbeats, conn, func(context.Context, wire.Heartbeat) (wire.HeartbeatReply, error) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-t.Context().Done():
		}
		return wire.HeartbeatReply{}, nil
	})
	errs := make(chan error)
	for range 2 {
		go func() {
			_, err := Heartbeats.Call(t.Context(), conn, wire.Heartbeat{})
			errs <- err
		}()
	}
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Error(err)
	}
}
