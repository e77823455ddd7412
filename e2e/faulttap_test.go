//go:build unix

package e2e

import (
	"errors"

	"github.com/nats-io/nats.go"
)

// The subjects that the tap listens to.
var tapped = []string{"evofarm.from.*.report", "evofarm.from.*.claim"}

const (
	listening = false
	doubling  = true
)

// tap records the reports and claims that pass during an outage, and some of each at least.
func (f *trialFarm) tap(double bool) {
	conn, err := nats.Connect(f.natsAddress, nats.NoEcho(), nats.NoReconnect())
	check(f.t, err)
	defer conn.Close()
	heard := make(chan *nats.Msg, 4096)
	for _, subject := range tapped {
		_, err := conn.Subscribe(subject, func(message *nats.Msg) {
			if double {
				_ = conn.PublishMsg(message) // It fails only once the tap is closed.
			}
			heard <- message
		})
		check(f.t, err)
	}
	f.outage()
	subjects := map[string]bool{}
	f.watchUntil("a report and a claim", func() bool {
		for len(heard) > 0 {
			message := <-heard
			f.recorded = append(f.recorded, message)
			subjects[message.Sub.Subject] = true
		}
		return len(subjects) == len(tapped)
	})
}

// replay sends all that was ever recorded again, newest first, once it is out of date.
func (f *trialFarm) replay() {
	f.tap(listening)
	f.awaitSearch()
	conn, err := nats.Connect(f.natsAddress, nats.NoReconnect())
	check(f.t, err)
	defer conn.Close()
	for i := range f.recorded {
		// The coordinator replies only to the inbox of the worker that a subject names.
		message := *f.recorded[len(f.recorded)-1-i]
		message.Reply += "-again"
		replies, err := conn.SubscribeSync(message.Reply)
		check(f.t, err)
		check(f.t, conn.PublishMsg(&message))
		_, err = replies.NextMsg(hangLimit)
		check(f.t, errors.Join(err, replies.Unsubscribe()))
	}
	f.t.Logf("    %d messages", len(f.recorded))
}
