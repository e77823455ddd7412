package access_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/access"
)

const generated = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func certificateOf(t *testing.T, token string) tls.Certificate {
	t.Helper()
	certificate, err := access.NewCertificate(token)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}

func TestWorkerTokenIsWhatAShellComputes(t *testing.T) {
	// printf 'evofarm worker token\n%s' secret | sha256sum | cut -c-32
	const want = "worker-0508e6eb9c943bccc3333a13c296848f"
	if got := access.WorkerToken("secret"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for token, isWorkers := range map[string]bool{want: true, want + "0": false, want[:38] + "g": false, "worker-bee": false, "": false} {
		if access.IsWorkerToken(token) != isWorkers {
			t.Errorf("IsWorkerToken(%q) is not %v", token, isWorkers)
		}
	}
}

// Invitations that are handed out hold these fingerprints, so they must never change.
func TestATokenAlwaysGivesTheSameCertificate(t *testing.T) {
	for token, want := range map[string]string{
		"secret":  "1cf223b5a20a37139f74d9e7f6008bbe24e418233323de3ddcf3bc215a0586c8",
		generated: "f849c81082ff8081952bf0d26a58a4787c8dd1e4527d7e5f13d7ea19bf4c42da",
	} {
		if got := access.Fingerprint(certificateOf(t, token).Leaf); got != want {
			t.Errorf("the fingerprint for %s is %s, want %s", token, got, want)
		}
	}
	if !bytes.Equal(certificateOf(t, generated).Leaf.Raw, certificateOf(t, generated).Leaf.Raw) {
		t.Error("two certificates of one token differ")
	}
}

func TestTheWrittenCertificateIsPrivateAndLoads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nats.pem")
	certificate := certificateOf(t, generated)
	if err := access.WriteCertificate(path, certificate); err != nil {
		t.Fatal(err)
	}
	if loaded, err := tls.LoadX509KeyPair(path, path); err != nil || !loaded.Leaf.Equal(certificate.Leaf) {
		t.Errorf("the file has another certificate: %v", err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
}

func TestOnlyThePinnedKeyIsTrusted(t *testing.T) {
	certificate := certificateOf(t, generated)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	defer server.Close()
	for fingerprint, want := range map[string]error{access.Fingerprint(certificate.Leaf): nil, strings.Repeat("0", 64): access.ErrWrongKey} {
		conn, err := tls.Dial("tcp", server.Listener.Addr().String(), access.PinnedConfig(fingerprint))
		if !errors.Is(err, want) {
			t.Errorf("pinning %s: got %v, want %v", fingerprint, err, want)
		}
		if err == nil {
			_ = conn.Close()
		}
	}
}

func TestAPinIsWholeOrRefused(t *testing.T) {
	const address = "https://farm:7170"
	fingerprint := strings.Repeat("ab", 32)
	pinned := access.WithPin(address, fingerprint)
	for url, want := range map[string]string{pinned: fingerprint, address: "", address + "#/workers": ""} {
		if bare, got, err := access.SplitPin(url); bare != address || got != want || err != nil {
			t.Errorf("SplitPin(%q) = %q, %q, %v", url, bare, got, err)
		}
	}
	for _, url := range []string{pinned[:len(pinned)-1], pinned + "/api", address + "#sha25", address + "#sha256="} {
		if _, _, err := access.SplitPin(url); !errors.Is(err, access.ErrBadPin) {
			t.Errorf("SplitPin(%q): got %v", url, err)
		}
	}
}
