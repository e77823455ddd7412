package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

const healthPath = "/healthz"

type health struct {
	Status   string   `json:"status"`
	Warnings []string `json:"warnings,omitempty"`
}

const healthy = "ok"

var errCauseHidden = errors.New("to see the cause, ask by IP address, or add this host name to EVOFARM_HOSTS")

// HealthHandler serves a site's health and nothing else.
func HealthHandler(site Site) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+healthPath, healthEndpoint(site))
	return guard(route(mux), site)
}

// healthEndpoint replies under any host name, since monitors have no token. A
// request that fails the host check learns only whether the process is healthy.
func healthEndpoint(site Site) http.Handler {
	checkHost := site.hostCheck()
	return endpoint(func(r *http.Request, _ []byte) (health, error) {
		if site.Health == nil {
			return health{Status: healthy}, nil
		}
		warnings, err := site.Health()
		if checkHost(r) != nil {
			warnings = nil
			if err != nil {
				err = errCauseHidden
			}
		}
		if err != nil {
			return health{}, fmt.Errorf("%w: %w", errUnhealthy, err)
		}
		return health{Status: healthy, Warnings: warnings}, nil
	})
}

// CheckHealth asks the coordinator or worker at a URL or HOST:PORT. Its error is
// nil only if that is healthy.
func CheckHealth(ctx context.Context, address string) (warnings []string, err error) {
	c, err := newClient(address, "")
	if err != nil {
		return nil, err
	}
	c.base.Path = strings.TrimSuffix(c.base.Path, healthPath)
	ctx, cancel := context.WithTimeoutCause(ctx, dialTime, ErrSilent)
	defer cancel()
	reply, err := call[health](ctx, c, http.MethodGet, healthPath, nil, nil)
	if err == nil && reply.Status != healthy {
		return nil, fmt.Errorf("what answers at %s is not a farm", c.URL())
	}
	return reply.Warnings, err
}
