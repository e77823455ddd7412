package web

import (
	"context"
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

// HealthHandler serves a site's health and nothing else.
func HealthHandler(site Site) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+healthPath, healthEndpoint(site))
	return guard(route(mux), site)
}

func healthEndpoint(site Site) http.Handler {
	return endpoint(func(*http.Request, []byte) (health, error) {
		if site.Health == nil {
			return health{Status: healthy}, nil
		}
		warnings, err := site.Health()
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
