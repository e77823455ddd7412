package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
)

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyFarm(t *testing.T) *coordinator.Coordinator {
	stored, err := store.OpenBolt(filepath.Join(t.TempDir(), "farm.db"))
	expectNoError(t, err)
	t.Cleanup(func() { _ = stored.Close() })
	toys := problemfile.Catalogue{toygame.Regions{}}
	farm, err := coordinator.Open(t.Context(), coordinator.Options{Store: stored, Games: toys, Config: toyconfig.Load(t, toys), Log: slog.New(slog.DiscardHandler)})
	expectNoError(t, err)
	return farm
}

func clientOf(t *testing.T, farm Farm) *Client {
	server := httptest.NewServer(Handler(farm, Site{Token: "secret"}))
	t.Cleanup(server.Close)
	client, err := Dial(t.Context(), server.URL, "secret")
	expectNoError(t, err)
	return client
}

func TestAProblemLargerThanAnyRequestIsRestored(t *testing.T) {
	testenv.Slow(t)
	from := clientOf(t, emptyFarm(t))
	_, err := from.Add(t.Context(), api.Upload{File: toygame.Atlas("isle", 3, "north", "south")})
	expectNoError(t, err)
	_, err = from.Import(t.Context(), "isle", []byte("north: 1 2 0\nsouth: 1 2 0\n"))
	expectNoError(t, err)
	var data bytes.Buffer
	expectNoError(t, from.Backup(t.Context(), &data))
	archive, err := backup.Open("farm.zip", bytes.NewReader(data.Bytes()), int64(data.Len()))
	expectNoError(t, err)

	// Bytes before a zip's first file make it larger, and cost the test no packing.
	var upload bytes.Buffer
	upload.Write(data.Bytes()[:4])
	upload.Write(make([]byte, problemfile.LargestFile))
	upload.Write(data.Bytes())
	to := clientOf(t, emptyFarm(t))
	restored, err := call[api.Restored](t.Context(), to, http.MethodPost, restoreProblemPath, nil, upload.Bytes())
	if err != nil || restored.Change != api.New || restored.Answers != 2 {
		t.Errorf("restoring gave %+v, %v", restored, err)
	}

	problem, err := archive.Problem(archive.Problems[0])
	expectNoError(t, err)
	if restored, err := to.Restore(t.Context(), problem); err != nil || restored.Change != api.Unchanged {
		t.Errorf("restoring again gave %+v, %v", restored, err)
	}
	unreadable := errors.New("the disk has gone")
	problem.Revisions[0].Data = func() ([]byte, error) { return nil, unreadable }
	if _, err := to.Restore(t.Context(), problem); !errors.Is(err, unreadable) {
		t.Errorf("a backup that cannot be read gave %v", err)
	}
}

func TestARunningFarmRemembersTheFarmsOfABackup(t *testing.T) {
	farm := emptyFarm(t)
	_, err := clientOf(t, farm).RestoreSettings(t.Context(), backup.Farm{ID: "lost", Restored: []string{"first", farm.ID()}})
	expectNoError(t, err)
	var data bytes.Buffer
	expectNoError(t, farm.Backup(t.Context(), &data))
	archive, err := backup.Open("farm.zip", bytes.NewReader(data.Bytes()), int64(data.Len()))
	expectNoError(t, err)
	if want := []string{"lost", "first"}; !slices.Equal(archive.Restored, want) {
		t.Errorf("the farms are %q, want %q", archive.Restored, want)
	}
}

// A failingFarm writes some of a backup, and then fails.
type failingFarm struct {
	Farm
	bytes int
}

func (f failingFarm) Backup(_ context.Context, out io.Writer) error {
	if f.bytes > 0 {
		_, _ = out.Write(make([]byte, f.bytes))
	}
	return errors.New("the store is away")
}

func TestABackupThatFailsNeverEndsWell(t *testing.T) {
	farm := emptyFarm(t)
	for bytes, want := range map[int]string{0: "the store is away", 1 << 20: "was cut off"} {
		if err := clientOf(t, failingFarm{farm, bytes}).Backup(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %d bytes the error is %v, want %q", bytes, err, want)
		}
	}
}

func TestBackupRoutesCheckWhatTheyGet(t *testing.T) {
	client := clientOf(t, emptyFarm(t))
	var empty bytes.Buffer
	expectNoError(t, client.Backup(t.Context(), &empty))
	for _, request := range []struct {
		path string
		body []byte
	}{{restoreProblemPath, nil}, {restoreProblemPath, empty.Bytes()}, {restoreSettingsPath, empty.Bytes()[:99]}} {
		if _, err := call[struct{}](t.Context(), client, http.MethodPost, request.path, nil, request.body); !errors.Is(err, problemfile.ErrUnusable) {
			t.Errorf("%s took %d bytes with %v", request.path, len(request.body), err)
		}
	}
	client.token = "wrong"
	if err := client.Backup(t.Context(), io.Discard); !errors.Is(err, ErrRefused) {
		t.Errorf("a backup with a wrong token gave %v", err)
	}
}
