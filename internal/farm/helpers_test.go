package farm

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/web"
)

const anyPort = "127.0.0.1:0"

var town = toygame.Cities("town", 7, 1)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// optionsFor has a new data folder, unless a setting names one.
func optionsFor(tb testing.TB, game games.Game, settings ...string) Options {
	tb.Helper()
	known := problemfile.Catalogue{game}
	settings = append([]string{"data=" + tb.TempDir(), "job.time=5ms", "job.steps=5000"}, settings...)
	return Options{Games: known, Config: toyconfig.Load(tb, known, settings...), Log: slog.New(slog.DiscardHandler)}
}

func sameData(options Options) string { return "data=" + options.Config.Data }

func openFarm(tb testing.TB, options Options) *Farm {
	tb.Helper()
	f, err := Open(tb.Context(), options)
	check(tb, err)
	tb.Cleanup(func() { check(tb, f.Close()) })
	return f
}

func add(tb testing.TB, f web.Service, files ...games.File) (problems []api.ProblemStatus) {
	tb.Helper()
	for _, file := range files {
		added, err := f.Add(tb.Context(), api.Upload{File: file})
		check(tb, err)
		problems = append(problems, added.Problem)
	}
	return problems
}

// solve spends some steps on the files, with one thread and one seed.
func solve(t *testing.T, f *Farm, steps int64, files ...games.File) {
	t.Helper()
	check(t, f.Solve(t.Context(), add(t, f, files...), Budget{Steps: steps, Threads: 1, Seed: 1}))
}

func status(tb testing.TB, f web.Service) api.Status {
	tb.Helper()
	status, err := f.Status(tb.Context())
	check(tb, err)
	return status
}

// best returns a submission, having checked that the judge gives it its score.
func best(t *testing.T, f web.Service, name string) api.Submission {
	t.Helper()
	submission, err := f.Submission(t.Context(), name)
	check(t, err)
	judged, err := f.Judge(t.Context(), name, submission.Data)
	check(t, err)
	if *judged.Score != *submission.Problem.Score {
		t.Errorf("%s is reported at %s, but judged at %s", name, submission.Problem.Score, judged.Score)
	}
	return submission
}

func optimum(t *testing.T, file games.File) string {
	score, _ := toygame.Optimum(t, toygame.Tour{}, games.Source{File: file})
	return strconv.FormatInt(score, 10)
}

func expectOptimum(t *testing.T, f web.Service, file games.File) {
	t.Helper()
	if got, want := best(t, f, problemfile.ProblemName(file.Name)).Problem.Score.String(), optimum(t, file); got != want {
		t.Errorf("%s scores %s, want %s", file.Name, got, want)
	}
}

// background runs work until the test ends or stop is called, which waits for it.
func background(t *testing.T, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := work(ctx); err != nil {
			t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// serveFarm runs a coordinator until the test ends or stop is called.
func serveFarm(t *testing.T, options Options) (f *Farm, addresses Addresses, stop func()) {
	t.Helper()
	f, err := openToServe(t.Context(), options)
	check(t, err)
	ready := make(chan Addresses, 1)
	stop = background(t, func(ctx context.Context) error {
		defer close(ready)
		defer func() { _ = f.Close() }()
		return f.Serve(ctx, func(addresses Addresses) { ready <- addresses })
	})
	addresses, serving := <-ready
	if !serving {
		stop()
		t.FailNow()
	}
	return f, addresses, stop
}

// A watcher is a log that lets a test wait for what is written to it.
type watcher struct {
	slog.Handler
	records chan slog.Record
}

func watchLog(options *Options) watcher {
	w := watcher{slog.DiscardHandler, make(chan slog.Record, 1<<12)}
	options.Log = slog.New(w)
	return w
}

func (watcher) Enabled(context.Context, slog.Level) bool { return true }

func (w watcher) Handle(_ context.Context, record slog.Record) error {
	select {
	case w.records <- record.Clone():
	default:
	}
	return nil
}

// await skips to a message that has the value, if one is given, among its attributes.
func (w watcher) await(message, value string) {
	for record := range w.records {
		found := value == ""
		for attribute := range record.Attrs {
			found = found || attribute.Value.String() == value
		}
		if found && record.Message == message {
			return
		}
	}
}
