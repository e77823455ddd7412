package farm

import (
	"context"
	"crypto/tls"
	"fmt"

	"github.com/evofarm/evofarm/internal/access"
)

// credentials are the token that a serving farm demands, and its certificate.
type credentials struct {
	token       string
	certificate tls.Certificate
}

func credentialsOf(token string) (credentials, error) {
	certificate, err := access.NewCertificate(token)
	return credentials{token, certificate}, err
}

func (c credentials) fingerprint() string { return access.Fingerprint(c.certificate.Leaf) }

// credentials uses the config's token or else the data folder's, which it
// generates if necessary. The config's Token stays empty then, so that the
// generated token is not sent to an outside NATS server.
func (f *Farm) credentials(ctx context.Context) (credentials, error) {
	if f.cachedCredentials != nil {
		return *f.cachedCredentials, nil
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
	made, err := credentialsOf(token)
	if err != nil {
		return credentials{}, err
	}
	f.cachedCredentials = &made
	return made, nil
}
