package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// stretchRounds makes it slow to test guesses at a token against the public key.
const stretchRounds = 600_000

// NewCertificate returns the self-signed certificate of the farm with a token.
// The same token always gives the same bytes, so a standby needs no copy, and a
// browser that has accepted the certificate does not ask again.
func NewCertificate(farmToken string) (tls.Certificate, error) {
	key, err := keyOf(farmToken)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("making the farm's key: %w", err)
	}
	public, err := key.PublicKey.Bytes()
	if err != nil {
		return tls.Certificate{}, err
	}
	// Firefox refuses two certificates with the same issuer and serial number.
	serial := sha256.Sum256(public)
	template := &x509.Certificate{
		SerialNumber:          new(big.Int).SetBytes(serial[:16]),
		Subject:               pkix.Name{CommonName: "evofarm"},
		NotBefore:             time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:              time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
		DNSNames:              []string{"localhost"},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	// With no source of randomness, ECDSA signs as RFC 6979 says.
	der, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("making the farm's certificate: %w", err)
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// keyOf uses P-256, because browsers do not take Ed25519.
func keyOf(farmToken string) (*ecdsa.PrivateKey, error) {
	rounds := stretchRounds
	if isGenerated(farmToken) {
		rounds = 1
	}
	scalar, err := pbkdf2.Key(sha256.New, farmToken, []byte("evofarm certificate key"), rounds, 32)
	if err != nil {
		return nil, err
	}
	// Without its top bit, the scalar is always below the order of the curve.
	scalar[0] &= 0x7f
	return ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
}

// isGenerated reports whether a token has the form of rand.Text, whose 130 random bits cannot be guessed.
func isGenerated(token string) bool {
	return len(token) == 26 && strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// Fingerprint is the SHA-256 of a certificate's public key, in hexadecimal.
func Fingerprint(certificate *x509.Certificate) string {
	sum := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return hex.EncodeToString(sum[:])
}

// WriteCertificate puts a certificate and its key in one PEM file, for an
// outside NATS server.
func WriteCertificate(path string, certificate tls.Certificate) error {
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	), 0o600)
}
