package testenv

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Redis starts a redis-server of the test's own, as durable as a farm's, and
// stops it when the test ends. If there is none to start, the test ends as by Missing.
func Redis(tb testing.TB, args ...string) (url string) {
	tb.Helper()
	return "redis://" + StartRedis(tb, args...).Address
}

// A RedisServer can be killed, and started again on the same address and data.
type RedisServer struct {
	Address string
	// Folder has its data.
	Folder  string
	tb      testing.TB
	args    []string
	command *exec.Cmd
}

// StartRedis is Redis for a test that does things to the server.
func StartRedis(tb testing.TB, args ...string) *RedisServer {
	tb.Helper()
	folder := tb.TempDir()
	durable := []string{"--dir", folder, "--save", "", "--appendonly", "yes", "--appendfsync", "always"}
	return startRedis(tb, folder, slices.Concat(durable, args))
}

// StartSentinel starts a Redis Sentinel that watches nothing.
func StartSentinel(tb testing.TB) *RedisServer {
	tb.Helper()
	folder := tb.TempDir()
	config := filepath.Join(folder, "sentinel.conf")
	if err := os.WriteFile(config, nil, 0o600); err != nil {
		tb.Fatal(err)
	}
	return startRedis(tb, folder, []string{config, "--sentinel"})
}

func startRedis(tb testing.TB, folder string, args []string) *RedisServer {
	tb.Helper()
	_, err := exec.LookPath("redis-server")
	if err != nil {
		Missing(tb, "redis-server")
	}
	server := &RedisServer{Folder: folder, tb: tb, args: args}
	tb.Cleanup(server.Kill)
	// Another process may take a port between its choice and its use.
	for range 5 {
		server.Address = FreeAddress(tb)
		if err = server.start(); err == nil {
			return server
		}
	}
	tb.Fatal(err)
	return nil
}

// Process is the server as it now runs.
func (s *RedisServer) Process() *os.Process { return s.command.Process }

// Kill ends the server with no chance to save.
func (s *RedisServer) Kill() {
	if s.command != nil {
		_ = s.command.Process.Kill() // It may have ended.
		_ = s.command.Wait()         // It reports the kill.
		s.command = nil
	}
}

// Restart returns once a killed server has loaded its data again.
func (s *RedisServer) Restart() {
	s.tb.Helper()
	if err := s.start(); err != nil {
		s.tb.Fatal(err)
	}
}

func (s *RedisServer) start() error {
	host, port, _ := strings.Cut(s.Address, ":")
	command := exec.Command("redis-server", slices.Concat(s.args, []string{"--bind", host, "--port", port})...)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	s.command = command

	var log strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") || strings.Contains(lines.Text(), "Sentinel ID is") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return nil
		}
		fmt.Fprintln(&log, lines.Text())
	}
	s.Kill()
	return fmt.Errorf("redis-server stopped before it was ready:\n%s", &log)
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
