package testenv

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"
)

// Redis starts a redis-server of the test's own, as durable as a farm's, and
// stops it when the test ends. If there is none to start, the test ends as by Missing.
func Redis(tb testing.TB) (url string) {
	tb.Helper()
	program, err := exec.LookPath("redis-server")
	if err != nil {
		Missing(tb, "redis-server")
	}
	// Another process may take a port between its choice and its use.
	for range 5 {
		address := FreeAddress(tb)
		if err = startRedis(tb, program, address); err == nil {
			return "redis://" + address
		}
	}
	tb.Fatal(err)
	return ""
}

// FreeAddress returns a HOST:PORT on loopback where nothing listens.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		err = listener.Close()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return listener.Addr().String()
}

func startRedis(tb testing.TB, program, address string) error {
	host, port, _ := strings.Cut(address, ":")
	// The test's context ends, and so kills the server, just before the cleanups run.
	server := exec.CommandContext(tb.Context(), program, "--bind", host, "--port", port,
		"--dir", tb.TempDir(), "--save", "", "--appendonly", "yes", "--appendfsync", "always")
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	tb.Cleanup(func() { _ = server.Wait() }) // It reports the kill.

	var log strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return nil
		}
		fmt.Fprintln(&log, lines.Text())
	}
	return fmt.Errorf("redis-server stopped before it was ready:\n%s", &log)
}
