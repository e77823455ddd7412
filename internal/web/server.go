package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
)

// A Site is what a handler knows of the process around it.
type Site struct {
	// Token, unless it is empty, is demanded of every request but those for health,
	// for signing in and for the dashboard's files.
	Token string
	// Listen is the HOST:PORT that the server was given, and Hosts are further
	// names to which it answers.
	Listen string
	Hosts  []string
	// API and NATS are where teammates reach the farm.
	API  Door
	NATS []Door
	// Fault, unless it is nil, says why the process is unhealthy. Anyone may read that.
	Fault func() error
	// Games are those whose recorded matches can be watched.
	Games catalogue.Catalogue

	// pass is zero unless there is both a dashboard and a token.
	pass pass
}

// Handler serves a farm.
func Handler(farm Farm, site Site) http.Handler {
	if site.Token != "" {
		site.pass = passFor(farm.ID(), site.Token)
	}
	mux := http.NewServeMux()
	serveAssets(mux)
	serveSessions(mux, site)
	serveDashboard(mux, farm)
	mux.Handle("GET "+farmPath, endpoint(func(*http.Request, []byte) (identity, error) {
		return identity{farm.ID()}, nil
	}))
	mux.Handle("GET "+statusPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Status, error) {
		return farm.Status(r.Context())
	}))
	mux.Handle("POST "+addPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Added, error) {
		file := games.File{Name: r.URL.Query().Get("file"), Data: body}
		return farm.Add(r.Context(), coordinator.Upload{File: file, Game: r.URL.Query().Get("game")})
	}))
	mux.Handle("POST "+removePath, endpoint(func(r *http.Request, _ []byte) (struct{}, error) {
		return struct{}{}, farm.Remove(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+submissionPath, endpoint(func(r *http.Request, _ []byte) (coordinator.Submission, error) {
		return farm.Submission(r.Context(), nameIn(r))
	}))
	mux.Handle("GET "+answerPath, answerEndpoint(farm))
	mux.Handle("POST "+judgePath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Judge(r.Context(), nameIn(r), body)
	}))
	mux.Handle("POST "+importPath, fileEndpoint(func(r *http.Request, body []byte) (coordinator.Judgement, error) {
		return farm.Import(r.Context(), nameIn(r), body)
	}))
	mux.Handle("POST "+suggestPath, suggestEndpoint(farm))
	mux.Handle("GET "+configPath, settingsEndpoint(farm))
	mux.Handle("POST "+configPath, amendEndpoint(farm))
	routeBackups(mux, farm)
	routeGames(mux, farm)
	mux.Handle("GET "+addressesPath, addressesEndpoint(site))
	mux.Handle("GET "+metricsPath, metricsEndpoint(farm))
	mux.Handle("GET "+healthPath, healthEndpoint(site))
	serveFilms(mux, farm, site.Games)
	return guard(route(mux), site)
}

func nameIn(r *http.Request) string { return r.URL.Query().Get("name") }

const (
	// smallBody bounds the body of a request that brings no file.
	smallBody = 64 << 10
	// transferTime lets the largest file cross a link of 1 Mbit/s.
	transferTime = 15 * time.Minute
)

// NewServer keeps slow and silent clients from holding connections. It sets no
// time for a whole reply, because a judge may take long.
func NewServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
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
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if _, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); pattern != "" {
				w.Header().Set("Allow", method)
				refuse(w, fmt.Errorf("%w: %s takes %s", errWrongMethod, r.URL.Path, method))
				return
			}
		}
		refuse(w, fmt.Errorf("%w %s; check the URL, and that the farm's version is not older than yours", errNoRoute, r.URL.Path))
	}
}

// endpoint reads a request's small body, and writes the reply or the error as JSON.
func endpoint[Reply any](handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return bounded(smallBody, handle)
}

// fileEndpoint is endpoint for a body that is a problem or an answer.
func fileEndpoint[Reply any](handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return uploadEndpoint(catalogue.LargestFile, handle)
}

func uploadEndpoint[Reply any](limit int64, handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	next := bounded(limit, handle)
	return func(w http.ResponseWriter, r *http.Request) {
		// With no body to read, a deadline would end the request's context.
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferTime * time.Duration(limit/catalogue.LargestFile))) // Else the server's stays.
		}
		next(w, r)
	}
}

func bounded[Reply any](limit int64, handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := readBody(w, r, limit)
		if err != nil {
			refuse(w, err)
			return
		}
		reply, err := handle(r, body)
		if err != nil {
			fail(w, err)
			return
		}
		respond(w, http.StatusOK, reply)
	}
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength <= limit {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		if err == nil {
			return body, nil
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			return nil, fmt.Errorf("%w (%w); send it again", errBrokenBody, err)
		}
	}
	size := fmt.Sprintf("%d KB", limit>>10)
	if limit >= 1<<20 {
		size = fmt.Sprintf("%d MB", limit>>20)
	}
	return nil, fmt.Errorf("%w: %s takes at most %s", errTooLarge, r.URL.Path, size)
}

// refuse is fail for a request whose body may be unread. To keep the
// connection, the server would wait for that body before it replied.
func refuse(w http.ResponseWriter, err error) {
	w.Header().Set("Connection", "close")
	fail(w, err)
}

func fail(w http.ResponseWriter, err error) {
	status, body := failureOf(err)
	respond(w, status, body)
}

func respond[Body any](w http.ResponseWriter, status int, body Body) {
	boundReply(w)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

// boundReply drops a client that never takes its reply.
func boundReply(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime)) // It has gone already.
}
