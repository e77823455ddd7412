package testenv

import (
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// NATS runs a server on a free port of loopback until the test ends. The config is as in its file.
func NATS(tb testing.TB, config string) *server.Server {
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
