package browser

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
)

const anyPort = "127.0.0.1:0"

var allGames = problemfile.Catalogue{lifter.New(), toygame.Tour{}, toygame.Regions{}}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A testFarm is a serving coordinator. It has no worker until startWorker.
type testFarm struct {
	*farm.Farm
	tb        testing.TB
	games     problemfile.Catalogue
	settings  []string
	url, nats string
	// stop ends the coordinator. The test's end does so too.
	stop func()
}

// startFarm takes settings as KEY=VALUE.
func startFarm(tb testing.TB, settings ...string) *testFarm {
	tb.Helper()
	return startFarmOf(tb, allGames, settings...)
}

func startFarmOf(tb testing.TB, games problemfile.Catalogue, settings ...string) *testFarm {
	tb.Helper()
	defaults := []string{"data=" + tb.TempDir(), "listen=" + anyPort, "nats_listen=" + anyPort, "job.time=20ms"}
	f := &testFarm{tb: tb, games: games, settings: append(defaults, settings...)}
	f.start()
	return f
}

func (f *testFarm) options(settings ...string) farm.Options {
	return farm.Options{Games: f.games, Config: toyconfig.Load(f.tb, f.games, settings...), Log: slog.New(slog.DiscardHandler)}
}

// start serves the farm. After a stop it does so at the same address.
func (f *testFarm) start() {
	f.tb.Helper()
	opened, err := farm.Open(f.tb.Context(), f.options(f.settings...))
	check(f.tb, err)
	ready := make(chan farm.Addresses, 1)
	f.stop = background(f.tb, func(ctx context.Context) error {
		defer close(ready)
		defer func() { _ = opened.Close() }()
		return opened.Serve(ctx, func(addresses farm.Addresses) { ready <- addresses })
	})
	addresses, serving := <-ready
	if !serving {
		f.stop()
		f.tb.FailNow()
	}
	f.Farm = opened
	f.url = addresses.API + "/"
	f.nats = addresses.NATS
	f.settings = append(f.settings, "listen="+strings.TrimPrefix(addresses.API, "http://"))
}

// link signs a browser in, and leads to the overview unless a fragment is added.
func (f *testFarm) link() string { return f.SignInLink(strings.TrimSuffix(f.url, "/")) }

func (f *testFarm) startWorker(settings ...string) (stop func()) {
	options := f.options(append(settings, "data="+f.tb.TempDir(), "nats="+f.nats, "threads=1")...)
	options.Config.Token = f.options(f.settings...).Config.Token
	return background(f.tb, func(ctx context.Context) error { return farm.Work(ctx, options) })
}

func (f *testFarm) add(files ...games.File) {
	f.tb.Helper()
	for _, file := range files {
		_, err := f.Add(f.tb.Context(), api.Upload{File: file})
		check(f.tb, err)
	}
}

// answer imports one.
func (f *testFarm) answer(name, answer string) {
	f.tb.Helper()
	_, err := f.Import(f.tb.Context(), name, []byte(answer))
	check(f.tb, err)
}

// example is one of the project's own mines.
func example(tb testing.TB, name string) games.File {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "examples", "lifter", name+".map"))
	check(tb, err)
	return games.File{Name: name + ".map", Data: data}
}

// background runs work until the test ends or stop is called, which waits for it.
func background(tb testing.TB, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := work(ctx); err != nil {
			tb.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	tb.Cleanup(stop)
	return stop
}
