package web

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
)

// Handler serves a farm. With a token, every request must bear it. Without
// one, only requests addressed to this machine are served.
func Handler(farm Service, token string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+farmPath, endpoint(func(*http.Request, []byte) (identity, error) {
		return identity{farm.ID()}, nil
	}))
	mux.Handle("GET "+statusPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Status, error) {
		return farm.Status(r.Context())
	}))
	mux.Handle("POST "+addPath, endpoint(func(r *http.Request, body []byte) (coordinator.Added, error) {
		file := games.File{Name: r.URL.Query().Get("file"), Data: body}
		return farm.Add(r.Context(), coordinator.Upload{File: file, Game: r.URL.Query().Get("game")})
	}))
	mux.Handle("POST "+removePath, endpoint(func(r *http.Request, _ []byte) (struct{}, error) {
		return struct{}{}, farm.Remove(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+submissionPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Submission, error) {
		return farm.Submission(r.Context(), nameIn(r))
	}))
	mux.Handle("POST "+judgePath, endpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Judge(r.Context(), nameIn(r), body)
	}))
	mux.Handle("POST "+importPath, endpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Import(r.Context(), nameIn(r), body)
	}))
	return guard(http.NewCrossOriginProtection().Handler(mux), token)
}

func nameIn(r *http.Request) string { return r.URL.Query().Get("name") }

// endpoint reads a request's bounded body, and writes the reply or the error as JSON.
func endpoint[Reply any](handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(io.LimitReader(r.Body, catalogue.LargestFile+1))
		if err == nil {
			err = catalogue.CheckSize("the upload", int64(len(body)))
		}
		var reply Reply
		if err == nil {
			reply, err = handle(r, body)
		}
		if err != nil {
			fail(w, err)
			return
		}
		respond(w, http.StatusOK, reply)
	}
}

func fail(w http.ResponseWriter, err error) {
	status, body := failureOf(err)
	respond(w, status, body)
}

func respond[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

func guard(next http.Handler, token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		offered := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case token != "" && subtle.ConstantTimeCompare([]byte(offered), []byte(token)) != 1:
			fail(w, ErrRefused)
		case token == "" && !IsLoopback(r.Host):
			// A web page can point a name of its own at 127.0.0.1.
			respond(w, http.StatusForbidden, failure{Message: "a farm without a token answers only to localhost"})
		default:
			next.ServeHTTP(w, r)
		}
	}
}

// IsLoopback reports whether a HOST or HOST:PORT can be reached only from this machine.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
