package access

import (
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"slices"
	"strings"
)

const (
	pinPrefix = "sha256="
	// pinnedProtocol is offered in the handshake by a client that pins. A farm
	// that shows browsers the user's certificate then shows its own.
	pinnedProtocol = "evofarm-pinned"
)

// ErrBadPin means that a URL has a fragment that is not a whole fingerprint.
var ErrBadPin = errors.New("the text after # in the address is not sha256= and 64 hexadecimal digits; copy the whole address from evofarm invite")

// ErrWrongKey means that a server's key is not the pinned one.
var ErrWrongKey = errors.New("its certificate is not the one that the address names, so it is another server, or the farm's token has changed; ask for a new line from evofarm invite")

// WithPin adds a fingerprint to a URL.
func WithPin(address, fingerprint string) string { return address + "#" + pinPrefix + fingerprint }

// SplitPin takes the fingerprint off one URL. The fingerprint is empty if the URL has none.
func SplitPin(pinned string) (address, fingerprint string, err error) {
	address, fragment, _ := strings.Cut(pinned, "#")
	// A dashboard's URL may end in the name of a page.
	if fragment == "" || strings.HasPrefix(fragment, "/") {
		return address, "", nil
	}
	fingerprint, found := strings.CutPrefix(strings.ToLower(strings.TrimSpace(fragment)), pinPrefix)
	if !found || !isHex(fingerprint, 2*sha256.Size) {
		return "", "", ErrBadPin
	}
	return address, fingerprint, nil
}

// PinnedConfig trusts a server that has the key of one of the fingerprints, by any name, and no other server.
func PinnedConfig(fingerprints ...string) *tls.Config {
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		NextProtos:         []string{pinnedProtocol, "http/1.1"},
		InsecureSkipVerify: true, // VerifyConnection takes the place of the usual checks.
		VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Contains(fingerprints, Fingerprint(state.PeerCertificates[0])) {
				return ErrWrongKey
			}
			return nil
		},
	}
}

// Pins reports whether a client uses PinnedConfig.
func Pins(hello *tls.ClientHelloInfo) bool {
	return slices.Contains(hello.SupportedProtos, pinnedProtocol)
}
