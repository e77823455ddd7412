package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/toygame"
	"github.com/evofarm/evofarm/internal/toygame/toyconfig"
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
	toys := catalogue.Catalogue{toygame.Regions{}}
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

func TestALargeProblemIsRestoredInPieces(t *testing.T) {
	from := clientOf(t, emptyFarm(t))
	_, err := from.Add(t.Context(), coordinator.Upload{File: toygame.Atlas("isle", 3, "north", "south")})
	expectNoError(t, err)
	_, err = from.Import(t.Context(), "isle", []byte("north: 1 2 0\nsouth: 1 2 0\n"))
	expectNoError(t, err)
	var data bytes.Buffer
	expectNoError(t, from.Backup(t.Context(), &data))
	problem, err := unpackProblem(data.Bytes())
	expectNoError(t, err)
	for i, part := range problem.Current().Parts {
		snapshot := make([]byte, 30<<10)
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(snapshot)
		part.Population.Members = append(part.Population.Members, backup.Member{Hash: 1, Snapshot: snapshot})
	}

	to := clientOf(t, emptyFarm(t))
	for _, step := range []struct {
		limit   int
		change  coordinator.Change
		members int
	}{{1 << 10, coordinator.Failed, 0}, {20 << 10, coordinator.Failed, 2}, {60 << 10, coordinator.Merged, 4}, {60 << 10, coordinator.Unchanged, 4}} {
		restored, err := to.restoreWithin(t.Context(), problem, step.limit)
		expectNoError(t, err)
		status, err := to.Status(t.Context())
		expectNoError(t, err)
		members := 0
		for _, p := range status.Problems {
			members += p.Members
		}
		if restored.Change != step.change || members != step.members || (step.change == coordinator.Failed) != strings.Contains(restored.Error, "--redis") {
			t.Errorf("within %d bytes, restoring gave %+v and %d members", step.limit, restored, members)
		}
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
		if _, err := call[struct{}](t.Context(), client, http.MethodPost, request.path, nil, request.body); !errors.Is(err, catalogue.ErrUnusable) {
			t.Errorf("%s took %d bytes with %v", request.path, len(request.body), err)
		}
	}
	client.token = "wrong"
	if err := client.Backup(t.Context(), io.Discard); !errors.Is(err, ErrRefused) {
		t.Errorf("a backup with a wrong token gave %v", err)
	}
}
