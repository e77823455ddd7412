package web_test

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/web"
)

func TestOnePortServesTLSAndPlainHTTP(t *testing.T) {
	const token = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	certificate := must(access.NewCertificate(token))(t)
	fingerprint := access.Fingerprint(certificate.Leaf)
	listener := web.AllowTLS(must(net.Listen("tcp", "127.0.0.1:0"))(t), &tls.Config{Certificates: []tls.Certificate{certificate}})
	server := web.NewServer(web.Handler(newFarm(t), web.Site{Token: token}), slog.New(slog.DiscardHandler))
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()
	address := listener.Addr().String()
	silent := must(net.Dial("tcp", address))(t)
	defer func() { _ = silent.Close() }()

	for url, want := range map[string]error{
		"http://" + address:                                        nil,
		access.WithPin("https://"+address, fingerprint):            nil,
		access.WithPin("https://"+address, fingerprint[1:]):        access.ErrBadPin,
		access.WithPin("http://"+address, strings.Repeat("0", 64)): access.ErrWrongKey,
	} {
		if _, err := web.Dial(t.Context(), url, token); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", url, err, want)
		}
	}
	if _, err := web.Dial(t.Context(), "https://"+address, token); err == nil || !strings.Contains(err.Error(), "#sha256=") {
		t.Errorf("with no pin, got %v", err)
	}
	if _, err := web.CheckHealth(t.Context(), access.WithPin("https://"+address+"/healthz", fingerprint)); err != nil {
		t.Error(err)
	}

	browser := &http.Client{Transport: &http.Transport{TLSClientConfig: access.PinnedConfig(fingerprint)}}
	for scheme, secure := range map[string]bool{"http://": false, "https://": true} {
		reply, err := browser.Post(scheme+address+"/api/v1/session", "text/plain", strings.NewReader(token))
		if err != nil {
			t.Fatal(err)
		}
		_ = reply.Body.Close()
		if cookies := reply.Cookies(); len(cookies) != 1 || cookies[0].Secure != secure {
			t.Errorf("%s gives the cookies %v", scheme, cookies)
		}
	}
}
