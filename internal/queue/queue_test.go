package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/natstest"
	"github.com/evofarm/evofarm/internal/wire"
)

const (
	anyPort    = "127.0.0.1:0"
	farmToken  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	otherToken = "ZYXWVUTSRQPONMLKJIHGFEDCBA"
)

var (
	workerToken = access.WorkerToken(farmToken)
	quiet       = slog.New(slog.DiscardHandler)
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func embed(t *testing.T, listen string) *Server {
	t.Helper()
	server, err := Embed(listen, farmToken)
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

func asWorker(t *testing.T, url, token string) *Conn {
	t.Helper()
	conn, err := Dial(url, token, quiet)
	check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func asCoordinator(t *testing.T, url, token string) *Conn {
	t.Helper()
	conn, err := DialAsCoordinator(url, token, quiet)
	check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func serve[Request, Reply any](t *testing.T, route Route[Request, Reply], conn *Conn, handle func(context.Context, Request) (Reply, error)) {
	t.Helper()
	wait, err := route.Serve(t.Context(), conn, handle)
	check(t, err)
	t.Cleanup(wait)
}

func echoName(_ context.Context, ref wire.Ref) (wire.Source, error) {
	return wire.Source{File: games.File{Name: ref.Name}}, nil
}

// textOf returns text in which no two chunks are the same.
func textOf(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprint(&text, i, " ")
	}
	return text.String()[:size]
}

// expectWork sends a request, a reply and a job of some size. The coordinator must serve echoName.
func expectWork(t *testing.T, coordinator, worker *Conn, size int) {
	t.Helper()
	text := textOf(size)
	source, err := Sources.Call(t.Context(), worker, wire.Ref{Name: text})
	check(t, err)
	check(t, coordinator.SendJob(t.Context(), worker.Address(), wire.Job{JobHeader: wire.JobHeader{ID: "job"}, Package: text}))
	delivery := <-worker.Deliveries()
	job, err := delivery.Job(t.Context())
	check(t, err)
	if source.File.Name != text || job.Package != text || delivery.ID != "job" {
		t.Errorf("%d bytes came as %d in a reply, and as %d in the job %q", size, len(source.File.Name), len(job.Package), delivery.ID)
	}
}

func awaitFault(t *testing.T, conn *Conn, text string) {
	t.Helper()
	eventually(t, text, func() bool { return strings.Contains(fmt.Sprint(conn.Fault()), text) })
}

func TestAServerWithNoAddressHasNoSocket(t *testing.T) {
	t.Parallel()
	if address := embed(t, "").nats.Addr(); address != nil {
		t.Errorf("it listens on %v", address)
	}
}

func TestAServerThatCannotListenSaysWhy(t *testing.T) {
	t.Parallel()
	taken := embed(t, anyPort).nats.Addr().String()
	for listen, want := range map[string]string{taken: taken, "127.0.0.1": "want HOST:PORT", "127.0.0.1:nats": "want HOST:PORT"} {
		_, err := Embed(listen, farmToken)
		expectError(t, err, want)
	}
	_, err := Embed(anyPort, "")
	expectError(t, err, "without a token")
}

func TestAddresses(t *testing.T) {
	for _, urls := range []string{"host:4222", "nats://user:secret@host", "tls://one:1, two:2", "[::1]:4222"} {
		if _, _, err := parseURLs(urls); err != nil {
			t.Errorf("%q: %v", urls, err)
		}
	}
	for _, urls := range []string{"", "http://host", "nats://:4222", "nats://host:port", "host,"} {
		if _, _, err := parseURLs(urls); !errors.Is(err, ErrAddress) {
			t.Errorf("%q: got %v", urls, err)
		}
	}
	if _, _, err := parseURLs("tls://host#sha256=abc"); !errors.Is(err, access.ErrBadPin) {
		t.Errorf("half a pin: got %v", err)
	}
}

func TestALinkOutlastsItsServer(t *testing.T) {
	t.Parallel()
	address := testenv.FreeAddress(t)
	conn := asCoordinator(t, address, farmToken)
	changes := conn.nats.StatusChanged(nats.CONNECTED)
	expectError(t, conn.SendJob(t.Context(), conn.Address(), wire.Job{}), "cannot be reached")
	_, err := Heartbeats.Call(t.Context(), conn, wire.Heartbeat{})
	expectError(t, err, "cannot be reached")
	serve(t, Sources, conn, echoName)

	for range 2 {
		server := embed(t, address)
		<-changes
		eventually(t, "the link", func() bool { return conn.Fault() == nil })
		expectWork(t, conn, conn, 3*maxChunkBytes)
		server.Close()
		awaitFault(t, conn, "cannot be reached")
	}
}

func TestOutsideServersWork(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ config, credentials, token string }{
		"no authentication":             {},
		"a token that is not asked for": {token: farmToken},
		"the farm's token":              {config: "authorization {token: " + farmToken + "}", token: farmToken},
		"a token in the URL":            {config: "authorization {token: sesame}", credentials: "sesame@", token: farmToken},
		"a password in the URL":         {config: "authorization {users: [{user: ali, password: sesame}]}", credentials: "ali:sesame@"},
		"max_payload of 64 KB":          {config: "max_payload: 64KB"},
		"max_payload of 4 KB":           {config: "max_payload: 4KB"},
	} {
		t.Run(name, func(t *testing.T) {
			url := "nats://" + test.credentials + natstest.Start(t, test.config).Addr().String()
			coordinator := asCoordinator(t, url, test.token)
			worker := asWorker(t, url, test.token)
			serve(t, Sources, coordinator, echoName)
			for _, size := range []int{10, 4 << 10, 64 << 10, 300 << 10} {
				expectWork(t, coordinator, worker, size)
			}
		})
	}
}

func TestWorkGoesOnWhenAnyNodeOfThreeIsLost(t *testing.T) {
	t.Parallel()
	var nodes []*server.Server
	var urls []string
	routes := ""
	for range 3 {
		node := natstest.Start(t, fmt.Sprintf(`cluster {name: farm, listen: "127.0.0.1:-1", pool_size: -1, routes: [%s]}`, routes))
		routes += fmt.Sprintf("\"nats://%s\"\n", node.ClusterAddr())
		nodes = append(nodes, node)
		urls = append(urls, node.ClientURL())
	}
	eventually(t, "the cluster", func() bool { return nodes[0].NumRoutes()+nodes[1].NumRoutes()+nodes[2].NumRoutes() == 6 })
	coordinator := asCoordinator(t, urls[0], "")
	worker := asWorker(t, urls[1], "")
	serve(t, Sources, coordinator, echoName)
	answers := func() bool {
		_, err := Sources.Call(t.Context(), worker, wire.Ref{})
		return err == nil
	}
	for _, node := range nodes[:2] {
		eventually(t, "an answer", answers)
		expectWork(t, coordinator, worker, 10*maxChunkBytes)
		node.Shutdown()
	}
	eventually(t, "an answer", answers)
	expectWork(t, coordinator, worker, 10*maxChunkBytes)
}
