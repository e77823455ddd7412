package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A redisLink is a pool of connections whose errors are plain and show no password.
type redisLink struct{ client *redis.Client }

func newLink(options redis.Options) redisLink {
	return redisLink{redis.NewClient(withProgress(options))}
}

// ask returns as soon as ctx ends, which the client does only for a deadline.
func ask[Reply any](ctx context.Context, link redisLink, request func(*redis.Client) (Reply, error)) (Reply, error) {
	type outcome struct {
		reply Reply
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		reply, err := request(link.client)
		done <- outcome{reply, err}
	}()
	var got outcome
	select {
	case got = <-done:
	case <-ctx.Done():
		got.err = ctx.Err()
	}
	return got.reply, link.explain(got.err)
}

// A redisError has the same text for as long as its cause lasts, so that a log need not repeat it.
type redisError struct {
	text string
	// passing makes it an ErrAway.
	passing bool
	// refused means that Redis has replied, so the request is no longer on its way.
	refused bool
	full    bool
}

func (e *redisError) Error() string { return e.text }

func (e *redisError) Is(target error) bool { return e.passing && target == ErrAway }

func isRefusal(err error) bool {
	failure, ok := errors.AsType[*redisError](err)
	return ok && failure.refused
}

// refusals explains Redis's errors, by how they begin.
var refusals = []struct {
	prefix, cause string
	passing       bool
}{
	{"OOM", "is full; raise its maxmemory", true},
	{"LOADING", "is loading its data", true},
	{"MISCONF", "cannot write to its disk", true},
	{"READONLY", "is a read-only replica", true},
	{"MASTERDOWN", "is a replica that has lost its master", true},
	{"NOREPLICAS", "has too few replicas to accept writes", true},
	{"BUSY", "is busy with a script", true},
	{"max number of clients", "has too many clients", true},
	{"NOAUTH", "wants a password; give it as redis://:PASSWORD@HOST:PORT", false},
	{"WRONGPASS", "refuses the user name or password", false},
	{"SELECT is not allowed in cluster mode", errCluster.Error(), false},
	{"DB index", "has no database of that number", false},
	{"Error compiling script", "is too old; version 7 or later is needed", false},
}

func (l redisLink) explain(err error) error {
	if err == nil || errors.Is(err, redis.Nil) || errors.Is(err, context.Canceled) {
		return err
	}
	options := l.client.Options()
	failure := &redisError{}
	var cause string
	if reply, replied := errors.AsType[redis.Error](err); replied {
		failure.refused = true
		failure.full = redis.HasErrorPrefix(reply, "OOM")
		cause, failure.passing = explainRefusal(reply, options.Password)
	} else {
		cause, failure.passing = explainSilence(err, options.Password)
	}
	failure.text = fmt.Sprintf("Redis at %s %s", options.Addr, cause)
	return failure
}

func explainRefusal(reply redis.Error, password string) (cause string, passing bool) {
	for _, known := range refusals {
		if redis.HasErrorPrefix(reply, known.prefix) {
			return known.cause, known.passing
		}
	}
	return "says: " + without(password, reply), false
}

func explainSilence(err error, password string) (cause string, passing bool) {
	for _, unsupported := range []error{errSentinel, errCluster} {
		if errors.Is(err, unsupported) {
			return unsupported.Error(), false
		}
	}
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Sprintf("has a certificate that is not trusted (%v); SSL_CERT_FILE can name its authority", bad.Err), false
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "does not speak TLS; use redis://", false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot be reached: " + lookup.Err, true
	}
	socket, onSocket := errors.AsType[*net.OpError](err)
	// The client strips the socket's part from an error in a connection's handshake.
	_, ofSystem := errors.AsType[*os.SyscallError](err)
	switch {
	case onSocket && socket.Op == "remote error":
		return fmt.Sprintf("refuses the connection: %v", socket.Err), false
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, redis.ErrPoolTimeout):
		return "does not answer", true
	case onSocket && socket.Op == "dial":
		return fmt.Sprintf("cannot be reached: %v", socket.Err), true
	case onSocket, ofSystem, errors.Is(err, net.ErrClosed), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "has dropped the connection", true
	}
	return "cannot be used: " + without(password, err), false
}

// without is for errors that may quote a request, as that for an unknown command does.
func without(password string, err error) string {
	text, _, _ := strings.Cut(err.Error(), ", with args beginning with")
	if password == "" {
		return text
	}
	return strings.ReplaceAll(text, password, "***")
}
