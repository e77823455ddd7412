package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"slices"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// silenceLimit is how long a connection may move no data, unless the URL sets timeouts.
	silenceLimit = 5 * time.Second
	// socketBuffer bounds the bytes that are on their way. With the megabytes that a system
	// would allow, a slow link would seem silent while they drain, and renewals of the
	// lease would queue behind them.
	socketBuffer = 128 << 10
	// writePiece is how much must be sent to count as progress.
	writePiece = 32 << 10
)

// A progressConn moves its deadline on whenever data has passed. The client's
// timeouts then limit a silence, and not a whole transfer.
type progressConn struct {
	net.Conn
	readTimeout, writeTimeout time.Duration
}

func (c progressConn) Read(data []byte) (int, error) {
	size, err := c.Conn.Read(data)
	if err == nil && c.readTimeout > 0 {
		_ = c.SetReadDeadline(time.Now().Add(c.readTimeout)) // The next Read reports a closed connection.
	}
	return size, err
}

func (c progressConn) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, writePiece) {
		size, err := c.Conn.Write(piece)
		written += size
		if err != nil {
			return written, err
		}
		if c.writeTimeout > 0 {
			_ = c.SetWriteDeadline(time.Now().Add(c.writeTimeout)) // The next Write reports a closed connection.
		}
	}
	return written, nil
}

// A socketConn lets the client look at the socket, to find that an idle connection was closed.
type socketConn struct {
	progressConn
	socket syscall.Conn
}

func (c socketConn) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }

// withProgress returns options whose connections are progressConns.
func withProgress(options redis.Options) *redis.Options {
	options.DialTimeout = cmp.Or(options.DialTimeout, silenceLimit)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, silenceLimit)
	options.WriteTimeout = cmp.Or(options.WriteTimeout, options.ReadTimeout)
	dial := redis.NewDialer(&options)
	wrapped := options
	wrapped.Dialer = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		limitBuffers(conn)
		progress := progressConn{conn, options.ReadTimeout, options.WriteTimeout}
		if socket, ok := conn.(syscall.Conn); ok {
			return socketConn{progress, socket}, nil
		}
		return progress, nil
	}
	return &wrapped
}

func limitBuffers(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		// These fail only on a closed connection, which its first use reports.
		_ = tcp.SetReadBuffer(socketBuffer)
		_ = tcp.SetWriteBuffer(socketBuffer)
	}
}
