package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const (
	// smallBody bounds the body of a request that brings no file.
	smallBody = 64 << 10
	// transferTime lets the largest file cross a link of 1 Mbit/s.
	transferTime = 15 * time.Minute
)

// endpoint reads a request's small body, and writes the reply or the error as JSON.
func endpoint[Reply any](handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return bounded(smallBody, handle)
}

// fileEndpoint is endpoint for a body that is a problem or an answer.
func fileEndpoint[Reply any](handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	return uploadEndpoint(problemfile.LargestFile, handle)
}

func uploadEndpoint[Reply any](limit int64, handle func(r *http.Request, body []byte) (Reply, error)) http.HandlerFunc {
	next := bounded(limit, handle)
	return func(w http.ResponseWriter, r *http.Request) {
		// With no body to read, a deadline would end the request's context.
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferTime * time.Duration(limit/problemfile.LargestFile))) // If this fails, the server's own deadline applies.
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

// decodeStrictly refuses unknown fields. A misspelt field would otherwise widen a request:
// from one answer to the best, or from one problem to all.
func decodeStrictly[Request any](body []byte) (request Request, err error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&request)
	return request, err
}

func nameIn(r *http.Request) string { return r.URL.Query().Get("name") }

// fileIn is a body under the file name that the query gives it.
func fileIn(r *http.Request, body []byte) games.File {
	return games.File{Name: r.URL.Query().Get("file"), Data: body}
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
	setWriteDeadline(w)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

// setWriteDeadline drops a client that never reads its reply.
func setWriteDeadline(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime)) // This fails only if the client has gone.
}
