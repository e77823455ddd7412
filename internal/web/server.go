package web

import (
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Site is what a handler knows of the process around it.
type Site struct {
	// Token, unless it is empty, is demanded of every request but those for health,
	// for signing in and for the dashboard's files.
	Token string
	// ComposeTokenCommand prints the token on the host of Docker Compose. It is public, and empty outside Compose.
	ComposeTokenCommand string
	// Links, unless it is nil, has the links that sign in.
	Links *Links
	// Listen is the HOST:PORT that the server was given, and Hosts are further
	// names to which it answers.
	Listen string
	Hosts  []string
	// API and NATS are where teammates reach the farm.
	API  Address
	NATS []Address
	// NATSWantsFarmToken, unless it is nil, gives the value of Addresses.NATSWantsFarmToken.
	NATSWantsFarmToken func() bool
	// Health, unless it is nil, returns warnings, and a fault if the process is
	// unhealthy. Reading them needs no token.
	Health func() (warnings []string, fault error)
	// Games are those whose recorded matches can be watched.
	Games problemfile.Catalogue

	// The cookies of a browser that signed in with the token, and with a link.
	// They are zero unless there is both a page and a token.
	tokenCookie, linkCookie sessionCookie
}

// Handler serves a farm.
func Handler(farm Farm, site Site) http.Handler {
	if site.Token != "" {
		site.tokenCookie, site.linkCookie = cookiesFor(farm.ID(), site.Token)
	}
	mux := http.NewServeMux()
	serveAssets(mux, "/")
	serveSessions(mux, site, sessionTime)
	serveDashboard(mux, farm)
	serveProblems(mux, farm)
	serveSuggestions(mux, farm)
	serveSettings(mux, farm)
	serveGames(mux, farm)
	serveSolvers(mux, farm)
	serveSubmit(mux, farm)
	serveBackups(mux, farm)
	serveFilms(mux, farm, site.Games)
	mux.Handle("GET "+picturePath, pictureEndpoint(farm))
	mux.Handle("GET "+addressesPath, addressesEndpoint(site))
	mux.Handle("GET "+metricsPath, metricsEndpoint(farm))
	mux.Handle("GET "+healthPath, healthEndpoint(site))
	return guard(route(mux), site)
}

// headerTime bounds the TLS handshake, and then the headers of a request.
const headerTime = 10 * time.Second

// NewServer keeps slow and silent clients from holding connections. It sets no
// time for a whole reply, because a judge may take long.
func NewServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

// route is the mux, with its refusals in JSON like any other.
func route(mux *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern != "" {
			mux.ServeHTTP(w, r)
			return
		}
		allowed := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost, http.MethodDelete}, func(method string) bool {
			_, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL})
			return pattern == ""
		})
		if len(allowed) > 0 {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			refuse(w, fmt.Errorf("%w: %s takes %s", errWrongMethod, r.URL.Path, strings.Join(allowed, " or ")))
			return
		}
		refuse(w, fmt.Errorf("%w %s; check the URL, and that the farm's version is not older than yours", errNoRoute, r.URL.Path))
	}
}
