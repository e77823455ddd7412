package queue

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/testenv/natstest"
	"github.com/evofarm/evofarm/internal/wire"
)

func writeConfig(t *testing.T, path, token string) string {
	t.Helper()
	check(t, WriteConfig(path, token, must(access.NewCertificate(token))))
	config, err := os.ReadFile(path)
	check(t, err)
	return string(config)
}

// onOwnServers runs a test on the embedded server, and on one that reads a written config.
func onOwnServers(t *testing.T, test func(t *testing.T, url string)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		test(t, embed(t, anyPort).URL())
	})
	t.Run("configured", func(t *testing.T) {
		t.Parallel()
		config := writeConfig(t, filepath.Join(t.TempDir(), "nats.conf"), farmToken)
		test(t, "nats://"+natstest.Start(t, config).Addr().String())
	})
}

func pinned(url, token string) string {
	return access.WithPin(url, access.Fingerprint(must(access.NewCertificate(token)).Leaf))
}

func TestOnlyTheFarmsTokensGetIn(t *testing.T) {
	onOwnServers(t, func(t *testing.T, url string) {
		coordinator := asCoordinator(t, url, farmToken)
		serve(t, Sources, coordinator, echoName)
		for _, token := range []string{farmToken, workerToken} {
			expectWork(t, coordinator, asWorker(t, url, token), 3*maxChunkBytes)
		}
		for _, token := range []string{"", otherToken, access.WorkerToken(otherToken)} {
			awaitFault(t, asWorker(t, url, token), "refuses the token")
		}
		awaitFault(t, asCoordinator(t, url, workerToken), "refuses the token")
		if _, err := nats.Connect(url); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("with no credentials: got %v", err)
		}
	})
}

func TestAWorkerCannotWriteItsOwnPermissions(t *testing.T) {
	onOwnServers(t, func(t *testing.T, url string) {
		victim := asWorker(t, url, workerToken).Address()
		for name, change := range map[string]func(*jwt.UserClaims){
			"":                     func(*jwt.UserClaims) {},
			"no scope":             func(claims *jwt.UserClaims) { claims.SetScoped(false) },
			"more subjects":        func(claims *jwt.UserClaims) { claims.Pub.Allow.Add(">") },
			"its own account":      func(claims *jwt.UserClaims) { claims.IssuerAccount = "" },
			"the victim's address": func(claims *jwt.UserClaims) { claims.Subject = victim },
			"that address as a bearer": func(claims *jwt.UserClaims) {
				claims.Subject = victim
				claims.BearerToken = true
			},
		} {
			key := must(nkeys.CreateUser())
			claims := jwt.NewUserClaims(must(key.PublicKey()))
			claims.IssuerAccount = account
			claims.SetScoped(true)
			change(claims)
			conn, err := nats.Connect(url, nats.UserJWT(func() (string, error) { return claims.Encode(workerKey(workerToken)) }, key.Sign))
			if refused := errors.Is(err, nats.ErrAuthorization); refused != (name != "") {
				t.Errorf("%q: got %v", name, err)
			}
			conn.Close()
		}
	})
}

func TestAWorkerIsKeptToItsOwnSubjects(t *testing.T) {
	onOwnServers(t, func(t *testing.T, url string) {
		victim := asWorker(t, url, workerToken).Address()
		worker := asWorker(t, url, workerToken)
		expectRefusal := func(kind, subject string) {
			t.Helper()
			check(t, worker.nats.Flush())
			if err := worker.nats.LastError(); !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), kind+` to "`+subject+`"`) {
				t.Errorf("%s to %s: got %v", kind, subject, err)
			}
		}
		for _, subject := range []string{
			jobSubject(victim), jobSubject(worker.Address()), inboxPrefix(victim) + ".a.b", from(victim) + Heartbeats.name,
			bodySubject(from(victim), "a"), bodySubject(to(victim), "a"),
			"$JS.API.STREAM.CREATE.jobs", "$JS.API.STREAM.PURGE.jobs", "$SYS.REQ.SERVER.PING", "$SYS.REQ.CLAIMS.UPDATE",
		} {
			check(t, worker.nats.Publish(subject, nil))
			expectRefusal("Publish", subject)
		}
		for _, subject := range []string{
			">", "evofarm.>", to("*") + ">", jobSubject("*"), jobSubject(victim), inboxPrefix(victim) + ".>",
			from("*") + Heartbeats.name, from(victim) + Claims.name, from(worker.Address()) + Claims.name,
		} {
			_, err := worker.nats.SubscribeSync(subject)
			check(t, err)
			expectRefusal("Subscription", subject)
		}
	})
}

func TestAWorkerCannotHaveAMessageSentToAnother(t *testing.T) {
	onOwnServers(t, func(t *testing.T, url string) {
		coordinator := asCoordinator(t, url, farmToken)
		worker := asWorker(t, url, workerToken)
		victim := asWorker(t, url, workerToken).Address()
		toVictim, err := coordinator.nats.SubscribeSync(to(victim) + ">")
		check(t, err)
		serve(t, Sources, coordinator, func(ctx context.Context, ref wire.Ref) (wire.Source, error) {
			if ref.Name == "redirected" || Sender(ctx) != worker.Address() {
				t.Errorf("the request %.20q of %s is handled", ref.Name, Sender(ctx))
			}
			return echoName(ctx, ref)
		})
		route := from(worker.Address()) + Sources.name
		for _, reply := range []string{jobSubject(victim), inboxPrefix(victim) + ".a.b", from(victim) + Sources.name} {
			check(t, worker.nats.PublishRequest(route, reply, codec.Encode(wire.Format, wire.Ref{Name: "redirected"})))
		}
		// The server itself sends a message to where a trace is asked for.
		check(t, worker.nats.PublishMsg(&nats.Msg{Subject: route, Header: nats.Header{"Nats-Trace-Dest": {jobSubject(victim)}}}))

		// A chunk of a large reply holds bytes that the worker chose.
		large, err := Sources.request(t.Context(), worker, wire.Ref{Name: textOf(2 * maxChunkBytes)})
		check(t, err)
		check(t, worker.nats.PublishRequest(bodySubject(from(worker.Address()), large.Header.Get(bodyHeader)), jobSubject(victim), []byte("1")))
		_, err = worker.fetch(t.Context(), large.Header, from(worker.Address()))
		check(t, err)

		check(t, coordinator.nats.Flush())
		if count, _, _ := toVictim.Pending(); count > 0 {
			t.Errorf("the victim is sent %d messages", count)
		}
	})
}

func TestAPinMeansTLSWithTheFarmsCertificate(t *testing.T) {
	onOwnServers(t, func(t *testing.T, url string) {
		coordinator := asCoordinator(t, url, farmToken)
		serve(t, Sources, coordinator, echoName)
		for _, url := range []string{url, strings.Replace(url, "nats://", "tls://", 1)} {
			worker := asWorker(t, pinned(url, farmToken), workerToken)
			expectWork(t, coordinator, worker, 3*maxChunkBytes)
			if _, err := worker.nats.TLSConnectionState(); err != nil {
				t.Errorf("%s: %v", url, err)
			}
			awaitFault(t, asWorker(t, pinned(url, otherToken), workerToken), "not the one that the address names")
		}
	})
}

func TestAPinnedWorkerNeverSpeaksPlainText(t *testing.T) {
	t.Parallel()
	plain := natstest.Start(t, "")
	awaitFault(t, asWorker(t, pinned(plain.ClientURL(), farmToken), workerToken), "does not speak TLS")
}

func TestAConfigChangesOnlyWithTheToken(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "nats.conf")
	first := writeConfig(t, path, farmToken)
	if strings.Contains(first, farmToken) || strings.Contains(first, workerToken) {
		t.Error("the config holds a token")
	}
	before := must(os.Stat(path))
	writeConfig(t, path, farmToken)
	if !os.SameFile(before, must(os.Stat(path))) {
		t.Error("the config is replaced, though the token is the same")
	}
	url := "nats://" + natstest.Start(t, writeConfig(t, path, otherToken)).Addr().String()
	check(t, asWorker(t, pinned(url, otherToken), otherToken).Fault())
	awaitFault(t, asWorker(t, url, farmToken), "refuses the token")
}
