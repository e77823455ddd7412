package farm

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/web"
)

func servingOptions(t *testing.T, settings ...string) Options {
	return optionsFor(t, toygame.Tour{}, append([]string{"listen=" + anyPort, "nats_listen=" + anyPort}, settings...)...)
}

func invitationOf(t *testing.T, settings ...string) Invitation {
	t.Helper()
	connection, err := Reach(t.Context(), optionsFor(t, toygame.Tour{}, settings...), Intent{DataChosen: true})
	check(t, err)
	invitation, err := connection.Invite(t.Context(), "127.0.0.1")
	check(t, err)
	return invitation
}

func TestAGeneratedTokenIsPrivateAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	options := servingOptions(t)
	_, addresses, stop := serveFarm(t, options)
	if _, err := web.Dial(t.Context(), addresses.API, ""); !errors.Is(err, web.ErrRefused) {
		t.Errorf("a stranger got %v", err)
	}
	token := invitationOf(t, sameData(options)).Token
	if info, err := os.Stat(options.path(tokenFile)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token file is not private: %v, %v", info, err)
	}
	stop()
	_, addresses, _ = serveFarm(t, servingOptions(t, sameData(options)))
	_, err := web.Dial(t.Context(), addresses.API, token)
	check(t, err)
}

func TestWithNoHomeTheDataFolderLeadsToTheToken(t *testing.T) {
	for _, name := range []string{"XDG_STATE_HOME", "HOME", "USERPROFILE"} {
		t.Setenv(name, "")
	}
	options := servingOptions(t)
	_, addresses, _ := serveFarm(t, options)
	_, err := options.dial(t.Context(), addresses.API)
	check(t, err)
	if _, _, found := options.localWorkerToken(addresses.NATS); !found {
		t.Error("a worker in the same folder finds no token")
	}
	if _, err := servingOptions(t).dial(t.Context(), addresses.API); !errors.Is(err, web.ErrRefused) {
		t.Errorf("from another folder, a command got %v", err)
	}
}

func TestAWorkerFindsOnlyARunningFarmOnThisMachine(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	f, addresses, stop := serveFarm(t, servingOptions(t))
	worker := optionsFor(t, toygame.Tour{})
	token, fingerprint, found := worker.localWorkerToken(addresses.NATS)
	if !found || token != access.WorkerToken(f.cachedCredentials.token) || fingerprint != f.cachedCredentials.fingerprint() {
		t.Errorf("got %q, %q, %v", token, fingerprint, found)
	}
	// The look-up connects to nothing.
	for _, other := range []string{addresses.API, strings.Replace(addresses.NATS, "127.0.0.1", "farm.example", 1), strings.Replace(addresses.NATS, "127.0.0.1", "127.0.0.2", 1)} {
		if _, _, found := worker.localWorkerToken(other); found {
			t.Errorf("the token would go to %s", other)
		}
	}

	folder, err := stateFolder()
	check(t, err)
	stem := sharedStems(folder)[0]
	content, err := os.ReadFile(stem + addressEnding)
	check(t, err)
	stop()
	check(t, errors.Join(os.WriteFile(stem+addressEnding, content, 0o600), os.WriteFile(stem+lockEnding, nil, 0o600)))
	if _, _, found := worker.localWorkerToken(addresses.NATS); found {
		t.Error("the address of a crashed farm is used")
	}
	_, _, stop = serveFarm(t, servingOptions(t))
	stop()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("the state folder keeps %v, %v", left, err)
	}
}

func TestTheTokenIsNotSentToAProcessThatTookThePort(t *testing.T) {
	t.Parallel()
	spy := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other process got %v", r.Header) })
	for _, other := range []*httptest.Server{httptest.NewServer(spy), httptest.NewTLSServer(spy)} {
		t.Cleanup(other.Close)
		options := servingOptions(t)
		serveFarm(t, options)
		own, _ := options.ownAddress()
		own.API = other.Listener.Addr().String()
		own.URL = "http://" + own.API
		content, err := json.Marshal(own)
		check(t, errors.Join(err, os.WriteFile(options.path(addressFile), content, 0o600)))
		if client, _ := options.dialOwn(t.Context()); client != nil {
			t.Error("the other process passes for the data folder's farm")
		}
		if _, err := options.dial(t.Context(), own.URL); err == nil {
			t.Error("the other process passes for the named farm")
		}
		if _, err := Reach(t.Context(), servingOptions(t, "listen="+own.API, "token="+own.Token), Intent{}); err == nil {
			t.Error("the other process passes for the farm at the default address")
		}
	}
}

func TestAWorkerTokenNeitherCommandsNorRunsAFarm(t *testing.T) {
	t.Parallel()
	options := servingOptions(t)
	_, addresses, _ := serveFarm(t, options)
	lent := servingOptions(t, "token="+invitationOf(t, sameData(options)).WorkerToken)
	if _, err := lent.dial(t.Context(), addresses.API); !errors.Is(err, web.ErrRefused) || !strings.Contains(err.Error(), "a worker's token") {
		t.Errorf("a command got %v", err)
	}
	if _, err := openFarm(t, lent).credentials(t.Context()); !errors.Is(err, ErrSettings) {
		t.Errorf("a coordinator got %v", err)
	}
}

func TestBrowsersGetTheUsersCertificateAndCommandsThePinnedOne(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "site.pem")
	issue := func(seed string) string {
		seed = strings.Repeat(seed, 26)
		certificate, err := access.NewCertificate(seed)
		check(t, errors.Join(err, access.WriteCertificate(path, certificate)))
		return access.Fingerprint(certificate.Leaf)
	}
	issue("A")
	options := servingOptions(t, "tls_certificate="+path)
	_, addresses, _ := serveFarm(t, options)
	for _, seed := range []string{"A", "B"} {
		browser := access.PinnedConfig(issue(seed))
		browser.NextProtos = []string{"h2", "http/1.1"}
		conn, err := tls.Dial("tcp", strings.TrimPrefix(addresses.API, "http://"), browser)
		check(t, err)
		check(t, conn.Close())
	}
	invitation := invitationOf(t, sameData(options))
	_, err := web.Dial(t.Context(), invitation.URL, invitation.Token)
	check(t, err)

	for _, setting := range []string{"tls_key=" + path, "tls_certificate=" + path + ".absent"} {
		if _, err := servingOptions(t, setting).serverTLS(tls.Certificate{}); !errors.Is(err, ErrSettings) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestAnInvitationThroughAPlainProxyHasNoPin(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewUnstartedServer(nil)
	proxyURL := "http://" + proxy.Listener.Addr().String()
	options := servingOptions(t, "advertise="+proxyURL)
	_, addresses, _ := serveFarm(t, options)
	target, err := url.Parse(addresses.API)
	check(t, err)
	proxy.Config.Handler = httputil.NewSingleHostReverseProxy(target)
	proxy.Start()
	defer proxy.Close()
	invitation := invitationOf(t, sameData(options))
	if _, err := web.Dial(t.Context(), invitation.URL, invitation.Token); err != nil || invitation.URL != proxyURL {
		t.Errorf("%s gives %v", invitation.URL, err)
	}
}
