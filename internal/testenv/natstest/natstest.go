// Package natstest runs NATS servers for tests. It stands apart from testenv so that
// other tests do not have to link the server.
package natstest

import (
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Start runs a server on a free port of loopback until the test ends. The config is as in its file.
func Start(tb testing.TB, config string) *server.Server {
	tb.Helper()
	options := &server.Options{NoSigs: true}
	if err := options.ProcessConfigString("listen: \"127.0.0.1:-1\"\n" + config); err != nil {
		tb.Fatal(err)
	}
	nats, err := server.NewServer(options)
	if err != nil {
		tb.Fatal(err)
	}
	nats.Start()
	tb.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(time.Minute) {
		tb.Fatal("NATS is not ready")
	}
	return nats
}
