package farm

import (
	"cmp"
	"crypto/tls"
	"fmt"

	"github.com/evofarm/evofarm/internal/access"
)

// serverTLS shows the farm's own certificate to a client that pins it, and the
// user's, if the config names one, to any other.
func (o Options) serverTLS(own tls.Certificate) (*tls.Config, error) {
	config := o.Config
	if config.TLSCertificate == "" && config.TLSKey != "" {
		return nil, fmt.Errorf("%w: tls_key is set without tls_certificate; set both, or neither", ErrSettings)
	}
	if config.TLSCertificate == "" {
		return &tls.Config{Certificates: []tls.Certificate{own}}, nil
	}
	load := func() (tls.Certificate, error) {
		return tls.LoadX509KeyPair(config.TLSCertificate, cmp.Or(config.TLSKey, config.TLSCertificate))
	}
	first, err := load()
	if err != nil {
		return nil, fmt.Errorf("%w: the certificate %s cannot be used (%w); tls_certificate and tls_key must name a matching pair of PEM files",
			ErrSettings, config.TLSCertificate, err)
	}
	return &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if access.Pins(hello) {
			return &own, nil
		}
		// A renewed certificate needs no restart. While its files are half written, the first one serves.
		if renewed, err := load(); err == nil {
			return &renewed, nil
		}
		return &first, nil
	}}, nil
}
