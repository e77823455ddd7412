//go:build unix

// Package e2e tests the evofarm program as its users run it: as real processes.
package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	// With these, go test drops its cached results when the program changes.
	_ "github.com/evofarm/evofarm"
	_ "github.com/evofarm/evofarm/games/cephalopods"
	_ "github.com/evofarm/evofarm/games/galaxy"
	_ "github.com/evofarm/evofarm/games/gametest"
	_ "github.com/evofarm/evofarm/games/halite"
	_ "github.com/evofarm/evofarm/games/honeycomb"
	_ "github.com/evofarm/evofarm/games/lifter"
	_ "github.com/evofarm/evofarm/games/orbit"
	"github.com/evofarm/evofarm/internal/testenv"
)

// program is the path of the built evofarm.
var program string

// natsFolderVariable makes the test binary a NATS server with its files there.
const natsFolderVariable = "E2E_NATS_FOLDER"

// natsConfigVariable has more settings for that server, as in its config file.
const natsConfigVariable = "E2E_NATS_CONFIG"

func TestMain(m *testing.M) {
	run := func() error { return buildAndTest(m) }
	if folder := os.Getenv(natsFolderVariable); folder != "" {
		run = func() error { return serveNATS(folder) }
	}
	if address := os.Getenv(contestVariable); address != "" {
		run = func() error { return callContest(address, os.Args[1:]) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndTest(m *testing.M) error {
	testenv.SlowPackage()
	folder, err := os.MkdirTemp("", "evofarm-e2e-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "evofarm")

	build, _ := debug.ReadBuildInfo()
	race := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	command := exec.Command("go", "build", "-buildvcs=false", fmt.Sprintf("-race=%t", race), "-o", program, "../cmd/evofarm")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building evofarm: %w\n%s", err, output)
	}
	// Under nohup, the programs would inherit an ignored SIGHUP. A handled one they do not.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	m.Run()
	return nil
}

// serveNATS runs until its standard input is closed.
func serveNATS(folder string) error {
	options := &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: folder}
	if config := os.Getenv(natsConfigVariable); config != "" {
		if err := options.ProcessConfigString(config); err != nil {
			return err
		}
	}
	nats, err := server.NewServer(options)
	if err != nil {
		return err
	}
	nats.Start()
	if !nats.ReadyForConnections(hangLimit) {
		return fmt.Errorf("NATS is not ready after %s", hangLimit)
	}
	fmt.Fprintln(os.Stderr, "ready at", nats.Addr())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// hangLimit ends any wait. It is far beyond what anything takes, so that a busy
// machine fails no test.
const hangLimit = 40 * time.Second
