package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

const healthPath = "/healthz"

type health struct {
	Status string `json:"status"`
}

var healthy = health{"ok"}

// HealthHandler serves a site's health and nothing else.
func HealthHandler(site Site) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+healthPath, healthEndpoint(site))
	return guard(route(mux), site)
}

func healthEndpoint(site Site) http.Handler {
	return endpoint(func(*http.Request, []byte) (health, error) {
		if site.Fault != nil {
			if err := site.Fault(); err != nil {
				return health{}, fmt.Errorf("%w: %w", errUnhealthy, err)
			}
		}
		return healthy, nil
	})
}

// CheckHealth asks the coordinator or worker at a URL or HOST:PORT. It returns
// nil only if that is healthy.
func CheckHealth(ctx context.Context, address string) error {
	c, err := newClient(address, "")
	if err != nil {
		return err
	}
	c.base.Path = strings.TrimSuffix(c.base.Path, healthPath)
	ctx, cancel := context.WithTimeoutCause(ctx, dialTime, ErrSilent)
	defer cancel()
	reply, err := call[health](ctx, c, http.MethodGet, healthPath, nil, nil)
	if err == nil && reply != healthy {
		return fmt.Errorf("what answers at %s is not a farm", c.URL())
	}
	return err
}
