package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/wire"
)

func TestAJobGoesOnlyToItsWorker(t *testing.T) {
	t.Parallel()
	url := embed(t, anyPort).URL()
	coordinator := asCoordinator(t, url, farmToken)
	workers := []*Conn{asWorker(t, url, workerToken), asWorker(t, url, workerToken), asWorker(t, url, farmToken)}
	for _, worker := range workers {
		check(t, worker.nats.Flush())
		check(t, coordinator.SendJob(t.Context(), worker.Address(), wire.Job{JobHeader: wire.JobHeader{ID: worker.Address()}}))
	}
	for _, worker := range workers {
		if delivery := <-worker.Deliveries(); delivery.ID != worker.Address() {
			t.Errorf("%s got the job of %s", worker.Address(), delivery.ID)
		}
	}
}

func TestAJobThatNoSlotTakesIsDroppedBeforeItsLeaseEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := &Conn{deliveries: make(chan Delivery)}
		for wait, wanted := range map[time.Duration]bool{wire.HeartbeatInterval: true, wire.SilenceLimit - wire.HeartbeatInterval: false} {
			conn.deliver(nats.NewMsg("job"))
			time.Sleep(wait)
			taken := false
			select {
			case <-conn.Deliveries():
				taken = true
			default:
			}
			if taken != wanted {
				t.Errorf("after %v, taken is %t", wait, taken)
			}
		}
	})
}
