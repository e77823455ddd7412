package farm

import (
	"context"
	"crypto/tls"
	"fmt"

	"github.com/evofarm/evofarm/internal/access"
)

// credentials are what a serving farm demands and shows.
type credentials struct {
	token       string
	certificate tls.Certificate
}

func credentialsOf(token string) (credentials, error) {
	certificate, err := access.NewCertificate(token)
	return credentials{token, certificate}, err
}

func (c credentials) fingerprint() string { return access.Fingerprint(c.certificate.Leaf) }

// credentials has the config's token or else the data folder's, which it
// generates if need be. The config's Token stays empty then, so that the
// generated token is not sent to an outside NATS server.
func (f *Farm) credentials(ctx context.Context) (credentials, error) {
	if f.settled != nil {
		return *f.settled, nil
	}
	config := f.options.Config
	token := config.Token
	if token == "" {
		var err error
		if token, err = f.options.tokenFromFile(ctx, f.options.path(tokenFile), MakeToken); err != nil {
			return credentials{}, err
		}
	}
	if access.IsWorkerToken(token) {
		return credentials{}, fmt.Errorf("%w: the token is a worker's, and cannot run a farm; unset EVOFARM_TOKEN, or give the farm's own token", ErrSettings)
	}
	settled, err := credentialsOf(token)
	if err != nil {
		return credentials{}, err
	}
	f.settled = &settled
	return settled, nil
}
