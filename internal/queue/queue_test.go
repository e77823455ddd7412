package queue

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/wire"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

const anyPort = "127.0.0.1:0"

func embed(t *testing.T, listen, token string) *Server {
	t.Helper()
	server := must(Embed(t.TempDir(), listen, token))(t)
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func dial(t *testing.T, address, token string) *Conn {
	t.Helper()
	conn := must(Dial(address, token, slog.New(slog.DiscardHandler)))(t)
	t.Cleanup(conn.Close)
	return conn
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func TestATokenKeepsOthersOut(t *testing.T) {
	t.Parallel()
	server := embed(t, anyPort, "sesame")
	own := must(server.Connect())(t)
	defer own.Close()
	push(t, own, "lane", wire.Job{ID: "secret"})
	for _, token := range []string{"", "barley"} {
		conn := dial(t, server.URL(), token)
		_, err := conn.NextJob(t.Context(), "lane")
		// In the middle of each new attempt, the client has forgotten how the last ended.
		for err != nil && conn.nats.IsReconnecting() && strings.Contains(err.Error(), "cannot be reached") {
			_, err = conn.NextJob(t.Context(), "lane")
		}
		expectError(t, err, "refuses the token")
	}
	expectJob(t, dial(t, server.URL(), "sesame"), "lane", "secret")
}

func TestAServerWithNoAddressHasNoSocket(t *testing.T) {
	t.Parallel()
	if address := embed(t, "", "").nats.Addr(); address != nil {
		t.Errorf("it listens on %v", address)
	}
}

func TestAServerThatCannotListenSaysWhy(t *testing.T) {
	t.Parallel()
	taken := embed(t, anyPort, "").nats.Addr().String()
	for listen, want := range map[string]string{taken: taken, "127.0.0.1": "want HOST:PORT", "127.0.0.1:nats": "want HOST:PORT"} {
		_, err := Embed(t.TempDir(), listen, "")
		expectError(t, err, want)
	}
}

func TestAServerSparesOtherFilesInItsFolder(t *testing.T) {
	t.Parallel()
	notes := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(notes, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := must(Embed(filepath.Dir(notes), "", ""))(t).Close(); err != nil {
		t.Fatal(err)
	}
	if files := must(os.ReadDir(filepath.Dir(notes)))(t); len(files) != 1 || files[0].Name() != "notes" {
		t.Errorf("the folder has %v", files)
	}
}

func TestAddresses(t *testing.T) {
	for _, address := range []string{"host:4222", "nats://user:secret@host", "tls://one:1, two:2", "[::1]:4222"} {
		if err := checkAddress(address); err != nil {
			t.Errorf("%q: %v", address, err)
		}
	}
	for _, address := range []string{"", "http://host", "nats://:4222", "nats://host:port", "host,"} {
		if err := checkAddress(address); !errors.Is(err, ErrAddress) {
			t.Errorf("%q: got %v", address, err)
		}
	}
}

func TestALinkOutlastsItsServer(t *testing.T) {
	t.Parallel()
	address := testenv.FreeAddress(t)
	conn := dial(t, address, "")
	changes := conn.nats.StatusChanged(nats.CONNECTED)
	expectError(t, conn.PushJob(t.Context(), "lane", wire.Job{}), "cannot be reached")
	_, err := Hellos.Call(t.Context(), conn, wire.Hello{})
	expectError(t, err, "cannot be reached")
	serve(t, Sources, conn, echoName)

	// Each server starts empty.
	for _, id := range []string{"first", "second"} {
		server := embed(t, address, "")
		<-changes
		if conn.PushJob(t.Context(), "lane", wire.Job{ID: id}) != nil {
			push(t, conn, "lane", wire.Job{ID: id}) // The first try may come before the lane is known to be gone.
		}
		expectJob(t, conn, "lane", id)
		if source := must(Sources.Call(t.Context(), conn, wire.Ref{Name: id}))(t); source.File.Name != id {
			t.Errorf("the reply is %+v", source)
		}
		if err := server.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
