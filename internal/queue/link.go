package queue

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/access"
)

// linkState follows the client's own. That cannot be asked for, since the client
// is locked for seconds at a time while a link swallows what it sends.
type linkState struct {
	fault error
	// reported tells that the client has called back at least once.
	reported bool
	// lasting ends when the link drops, and another takes its place.
	lasting context.Context
	drop    context.CancelFunc
}

// A linkError says why there is no link.
type linkError string

func (e linkError) Error() string { return string(e) }

const (
	errUnreachable linkError = "NATS cannot be reached"
	errToken       linkError = "NATS refuses the token or password; set EVOFARM_TOKEN as evofarm invite says, or fix the address"
	errNoTLS       linkError = "NATS does not speak TLS; check the address, or use nats:// and leave out the part after # if the server has no encryption"
)

// LinkIsDown reports whether err only says that there is no link to NATS.
func LinkIsDown(err error) bool {
	_, down := errors.AsType[linkError](err)
	return down
}

// Fault says why there is no link to NATS, and is nil if there is one. It does not wait.
func (c *Conn) Fault() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.fault
}

// watchLink returns the options that keep the link's state up to date.
func (c *Conn) watchLink() []nats.Option {
	c.link.fault = errUnreachable
	c.link.lasting, c.link.drop = context.WithCancel(context.Background())
	up := func(*nats.Conn) { c.noteLink(nil) }
	down := func(_ *nats.Conn, err error) { c.noteLink(whyDown(err)) }
	return []nats.Option{nats.ConnectHandler(up), nats.ReconnectHandler(up), nats.DisconnectErrHandler(down), nats.ReconnectErrHandler(down)}
}

func (c *Conn) noteLink(fault error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if fault != nil && c.link.fault == nil {
		c.link.drop()
		c.link.lasting, c.link.drop = context.WithCancel(context.Background())
	}
	c.link.fault = fault
	c.link.reported = true
}

// noteFirstLink is for a link that is up before the client has said so.
func (c *Conn) noteFirstLink() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.link.reported {
		c.link.fault = nil
	}
}

// whyDown never quotes the address, which may hold a password.
func whyDown(err error) linkError {
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return linkError(fmt.Sprintf("NATS has a certificate that is not trusted (%v); SSL_CERT_FILE can name its authority", bad.Err))
	}
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return errToken
	case errors.Is(err, access.ErrWrongKey):
		return linkError("NATS is not trusted: " + access.ErrWrongKey.Error())
	case errors.Is(err, nats.ErrSecureConnWanted):
		return errNoTLS
	}
	return errUnreachable
}

// overLink returns as soon as ctx ends or the link drops, for what was sent on
// it will get no reply. It replaces the client's errors about its own workings
// by their cause.
func overLink[T any](ctx context.Context, c *Conn, work func(context.Context) (T, error)) (none T, err error) {
	lasting := c.linkContext()
	working, cancel := context.WithCancel(ctx)
	defer cancel()

	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work(working)
		if err != nil && !c.nats.IsConnected() {
			err = cmp.Or(c.Fault(), error(errUnreachable))
		}
		done <- outcome{value, err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		return none, ctx.Err()
	case <-lasting.Done():
		return none, errUnreachable
	}
}

// linkContext ends when the link drops.
func (c *Conn) linkContext() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link.lasting
}

// briefly keeps a stop quick: a call that finds the client locked is left to end by itself.
func briefly(call func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond):
	}
}
