package input

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
)

const (
	twoCities   = "cities\n0 0\n3 4\n"
	threeCities = twoCities + "5 5\n"
)

// A recordingFarm passes on the name and content of each file that it is given.
type recordingFarm struct {
	added chan string
	// fault, unless it is nil, is returned by Add.
	fault error
}

func (*recordingFarm) Games(context.Context) ([]api.GameStatus, error) { return nil, nil }
func (*recordingFarm) Subscribe(func(string)) func()                   { return func() {} }

func (f *recordingFarm) Add(_ context.Context, upload api.Upload) (api.Added, error) {
	if f.fault == nil {
		f.added <- upload.File.Name + " " + string(upload.File.Data)
	}
	return api.Added{}, f.fault
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, folder, name, content string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
}

// watchLargeFolder watches a.cities as if its folder were so large that no slow scan is ever due.
func watchLargeFolder(t *testing.T) (folder string, w *Watcher, farm *recordingFarm) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows measures CPU time too coarsely to hold off the slow scan")
	}
	folder = t.TempDir()
	write(t, folder, "a.cities", twoCities)
	// With an old time, the folder's next change shows even on a coarse clock.
	check(t, os.Chtimes(folder, time.Time{}, time.Unix(1e9, 0)))
	all := problemfile.Catalogue{toygame.Tour{}}
	w, err := NewWatcher(t.Context(), WatchOptions{
		Paths: []string{folder}, Games: Games{Compiled: all, All: all}, Config: toyconfig.Load(t, all),
		Log: slog.New(slog.DiscardHandler), Report: Reporter{Refuse: func(err error) { t.Error(err) }, Note: func(string) {}},
	})
	check(t, err)
	w.scanner.maxSmall = 0
	w.scanner.scans.Share = 1e-9
	w.scanner.folderChecks.Share = math.Inf(1)
	return folder, w, &recordingFarm{added: make(chan string, 10)}
}

// expectPoll polls once, and checks which files the farm has been given since the last check.
func expectPoll(t *testing.T, w *Watcher, farm *recordingFarm, want ...string) {
	t.Helper()
	w.poll(t.Context(), farm)
	var got []string
	for len(farm.added) > 0 {
		got = append(got, <-farm.added)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the farm was given %q, want %q", got, want)
	}
}

func TestWithNoEventsANewFileIsTakenOnceItHasSettled(t *testing.T) {
	folder, w, farm := watchLargeFolder(t)
	check(t, w.addAll(t.Context(), farm))
	expectPoll(t, w, farm, "a.cities "+twoCities)
	if w.scanner.due() {
		t.Error("an unchanged folder is due for a scan")
	}
	write(t, folder, "b.cities", twoCities)
	expectPoll(t, w, farm)
	write(t, folder, "b.cities", threeCities)
	expectPoll(t, w, farm)
	expectPoll(t, w, farm, "b.cities "+threeCities)
	expectPoll(t, w, farm)
}

func TestWithNoEventsTheSlowScanFindsAnEdit(t *testing.T) {
	folder, w, farm := watchLargeFolder(t)
	check(t, w.addAll(t.Context(), farm))
	expectPoll(t, w, farm, "a.cities "+twoCities)
	write(t, folder, "a.cities", threeCities)
	w.scanner.scans = regularly.Throttle{Share: 1e-9}
	expectPoll(t, w, farm)
	expectPoll(t, w, farm, "a.cities "+threeCities)
}

func TestWithNoEventsASmallFolderIsScannedAtEveryPoll(t *testing.T) {
	folder, w, farm := watchLargeFolder(t)
	w.scanner.maxSmall = maxSmallListing
	check(t, w.addAll(t.Context(), farm))
	expectPoll(t, w, farm, "a.cities "+twoCities)
	write(t, folder, "a.cities", threeCities)
	expectPoll(t, w, farm)
	expectPoll(t, w, farm, "a.cities "+threeCities)
}

func TestAnEventFindsAnEditBetweenSlowScans(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("events are not followed on every system")
	}
	folder, w, farm := watchLargeFolder(t)
	stop, err := w.Feed(t.Context(), farm)
	check(t, err)
	defer stop()
	<-farm.added
	write(t, folder, "a.cities", threeCities)
	select {
	case got := <-farm.added:
		if got != "a.cities "+threeCities {
			t.Errorf("the farm was given %q", got)
		}
	case <-time.After(time.Minute):
		t.Error("the edit was not noticed")
	}
}

func TestAProblemIsAddedAfterAnOutage(t *testing.T) {
	_, w, farm := watchLargeFolder(t)
	farm.fault = errors.New("the store is away")
	expectPoll(t, w, farm)
	farm.fault = nil
	expectPoll(t, w, farm, "a.cities "+twoCities)
}

func TestRemovingAFileEndsAClashOfNames(t *testing.T) {
	folder, w, farm := watchLargeFolder(t)
	check(t, w.addAll(t.Context(), farm))
	expectPoll(t, w, farm, "a.cities "+twoCities)
	write(t, folder, "a.txt", threeCities)
	expectPoll(t, w, farm)
	expectPoll(t, w, farm)
	check(t, os.Remove(filepath.Join(folder, "a.cities")))
	check(t, os.Chtimes(folder, time.Time{}, time.Unix(2e9, 0)))
	expectPoll(t, w, farm, "a.txt "+threeCities)
}

// textTour has the ending .txt for both problems and answers.
type textTour struct{ toygame.Tour }

func (g textTour) Info() games.Info {
	info := g.Tour.Info()
	info.AnswerEnding = ".txt"
	return info
}

func (textTour) Recognise(file games.File) bool { return filepath.Ext(file.Name) == ".txt" }

func TestAnswersWithTheProblemsEndingAreNotTaken(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"in", "out", "monday"} {
		check(t, os.Mkdir(filepath.Join(folder, name), 0o755))
	}
	write(t, folder, "in/a.txt", twoCities)
	all := problemfile.Catalogue{textTour{}}
	w, err := NewWatcher(t.Context(), WatchOptions{
		Paths: []string{folder}, Games: Games{Compiled: all, All: all}, Config: toyconfig.Load(t, all),
		Log: slog.New(slog.DiscardHandler), Report: Reporter{Refuse: func(err error) { t.Error(err) }, Note: func(string) {}},
	})
	check(t, err)
	farm := &recordingFarm{added: make(chan string, 10)}
	check(t, w.addAll(t.Context(), farm))
	expectPoll(t, w, farm, "a.txt "+twoCities)

	// Each answer would load as a problem.
	for _, name := range []string{"out/b.txt", "in/a.out.txt", "monday/c.txt", "in/a.txt"} {
		write(t, folder, name, threeCities)
	}
	write(t, folder, "monday/.evofarm-manifest.json", `{"format": 1, "answers": {"c.txt": {"problem": "tour/c"}}}`)
	expectPoll(t, w, farm)
	expectPoll(t, w, farm, "a.txt "+threeCities)
}
