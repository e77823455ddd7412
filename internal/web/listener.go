package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"time"
)

// tlsHandshakeRecord is the first byte that a TLS client sends. No HTTP method begins with it.
const tlsHandshakeRecord = 0x16

// A dualListener takes both TLS and plain connections. It waits for the first
// byte of each in a goroutine, so that a silent client holds up no other.
type dualListener struct {
	net.Listener
	config   *tls.Config
	accepted chan acceptResult
	open     context.Context
	close    context.CancelFunc
}

type acceptResult struct {
	conn net.Conn
	err  error
}

// AllowTLS lets the clients of a listener choose between TLS and no encryption.
func AllowTLS(listener net.Listener, config *tls.Config) net.Listener {
	open, cancel := context.WithCancel(context.Background())
	dual := &dualListener{Listener: listener, config: config, accepted: make(chan acceptResult), open: open, close: cancel}
	go dual.acceptAll()
	return dual
}

func (l *dualListener) acceptAll() {
	for l.open.Err() == nil {
		if conn, err := l.Listener.Accept(); err != nil {
			l.offer(acceptResult{err: err})
		} else {
			go l.handshake(conn)
		}
	}
}

// handshake does not log a failure, since every browser fails a handshake before it accepts the certificate.
func (l *dualListener) handshake(raw net.Conn) {
	ctx, cancel := context.WithTimeout(l.open, headerTime)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = raw.SetDeadline(time.Now()) })
	conn, err := l.negotiate(raw)
	if !stop() || err != nil || !l.offer(acceptResult{conn: conn}) {
		_ = raw.Close()
	}
}

func (l *dualListener) negotiate(raw net.Conn) (net.Conn, error) {
	first := make([]byte, 1)
	if _, err := io.ReadFull(raw, first); err != nil {
		return nil, err
	}
	conn := peekedConn{raw, bytes.NewReader(first)}
	if first[0] != tlsHandshakeRecord {
		return conn, nil
	}
	secure := tls.Server(conn, l.config)
	return secure, secure.Handshake()
}

func (l *dualListener) offer(next acceptResult) (taken bool) {
	select {
	case l.accepted <- next:
		return true
	case <-l.open.Done():
		return false
	}
}

func (l *dualListener) Accept() (net.Conn, error) {
	select {
	case next := <-l.accepted:
		return next.conn, next.err
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *dualListener) Close() error {
	l.close()
	return l.Listener.Close()
}

// A peekedConn gives back the bytes that have already been read from it.
type peekedConn struct {
	net.Conn
	peeked *bytes.Reader
}

func (c peekedConn) Read(buffer []byte) (int, error) {
	if c.peeked.Len() > 0 {
		return c.peeked.Read(buffer)
	}
	return c.Conn.Read(buffer)
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c peekedConn) CloseWrite() error {
	if tcp, isTCP := c.Conn.(*net.TCPConn); isTCP {
		return tcp.CloseWrite()
	}
	return nil
}
