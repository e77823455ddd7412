package queue

import (
	"strings"

	"github.com/nats-io/nats.go"
)

// Every connection has an address, which is the public key that it signs in
// with. A worker may publish only below from(address), and subscribe only below
// to(address). So a subject proves who sent a message, and who can read it.

func from(address string) string { return "evofarm.from." + address + "." }
func to(address string) string   { return "evofarm.to." + address + "." }

func jobSubject(address string) string  { return to(address) + "job" }
func inboxPrefix(address string) string { return to(address) + "inbox" }

func bodySubject(prefix, name string) string { return prefix + "body." + name }

// senderOf returns the address of the worker that sent a message. It is empty
// for a message from the coordinator.
func senderOf(message *nats.Msg) string {
	rest, found := strings.CutPrefix(message.Subject, "evofarm.from.")
	if !found {
		return ""
	}
	address, _, _ := strings.Cut(rest, ".")
	return address
}

// mayAnswer is false for a worker's request whose reply would go anywhere but
// to that worker's inbox. NATS does not check a reply's subject.
func mayAnswer(request *nats.Msg) bool {
	sender := senderOf(request)
	return sender == "" || strings.HasPrefix(request.Reply, inboxPrefix(sender)+".")
}
