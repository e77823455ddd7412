//go:build linux

// Elsewhere, Go may take no notice of SSL_CERT_FILE.

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/testenv"
)

// Every secret here has this in it.
const secretWord = "sesame"

// securedServers are a Redis and a NATS that demand TLS and a secret.
type securedServers struct{ certificate, redis, nats string }

func (s *sandbox) startSecuredServers(natsAuthorisation string) securedServers {
	certificate, key := s.makeCertificate()
	redis := testenv.FreeAddress(s.t)
	_, port, _ := strings.Cut(redis, ":")
	testenv.StartRedis(s.t, "--port", "0", "--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key,
		"--tls-auth-clients", "no", "--requirepass", "open/"+secretWord)
	_, nats := launchNATS(s.t, s.t.TempDir(), fmt.Sprintf("tls {cert_file: %q, key_file: %q}\nauthorization {%s}", certificate, key, natsAuthorisation))
	return securedServers{certificate, redis, nats}
}

func (s *sandbox) makeCertificate() (certificatePath, keyPath string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(s.t, err)
	template := &x509.Certificate{
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "test"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(s.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	check(s.t, err)
	s.write("certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	return s.path("certificate.pem"), s.path("key.pem")
}

func (r result) keepsSecrets() {
	r.t.Helper()
	if strings.Contains(r.stdout+r.stderr, secretWord) {
		r.t.Errorf("%s shows a secret:\n%s%s", r.args, r.stdout, r.stderr)
	}
}

func TestAFarmOverTLSShowsNoSecret(t *testing.T) {
	for credentials, authorisation := range map[string]string{
		"team:" + secretWord: "user: team, password: " + secretWord,
		secretWord:           "token: " + secretWord,
	} {
		t.Run(strings.Split(authorisation, ":")[0], func(t *testing.T) {
			s := newSandbox(t)
			servers := s.startSecuredServers(authorisation)
			s = s.with("SSL_CERT_FILE="+servers.certificate,
				"EVOFARM_REDIS=rediss://:open%2F"+secretWord+"@"+servers.redis, "EVOFARM_NATS=tls://"+credentials+"@"+servers.nats)
			s.write("hall.map", hall)
			coordinator := s.start("coordinator", "hall.map")
			worker := s.start("worker")
			api := coordinator.await(`api=(\S+)\s`)
			s.awaitSolved("--farm", api)
			for _, args := range [][]string{{"config"}, {"config", "--json"}, {"status", "--farm", api}, {"status", "--farm", api, "--json"}} {
				s.run(args...).exits(0).keepsSecrets()
			}
			worker.stop(os.Interrupt).exits(0).keepsSecrets()
			coordinator.stop(os.Interrupt).exits(0).keepsSecrets()
		})
	}
}

func TestARefusedLinkSaysWhyAndShowsNoSecret(t *testing.T) {
	s := newSandbox(t)
	servers := s.startSecuredServers("token: " + secretWord)
	trusting := s.with("SSL_CERT_FILE=" + servers.certificate)
	natsURL := "tls://wrong-" + secretWord + "@" + servers.nats
	coordinate := []string{"coordinator", "--redis", "rediss://:wrong-" + secretWord + "@" + servers.redis, "--nats", natsURL}
	s.run(coordinate...).exits(1).says("certificate that is not trusted").keepsSecrets()
	trusting.run(coordinate...).exits(1).says("refuses the user name or password").keepsSecrets()

	for complaint, worker := range map[string]*process{
		"certificate that is not trusted": s.start("worker", "--nats", natsURL),
		"refuses the token":               trusting.start("worker", "--nats", natsURL),
		"does not speak TLS":              s.start("worker", "--nats", strings.Replace(startNATS(t), "nats://", "tls://"+secretWord+"@", 1)),
		"cannot be reached":               s.start("worker", "--nats", "tls://"+secretWord+"@"+testenv.NewProxy(t, "").Address),
	} {
		worker.await(complaint)
		worker.stop(os.Interrupt).exits(0).keepsSecrets()
	}
}
