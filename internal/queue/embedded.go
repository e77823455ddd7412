package queue

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// A Server is a NATS server inside this process.
type Server struct {
	nats   *server.Server
	folder string
	token  string
}

// Embed starts a server. It keeps large messages in folder, afresh each time.
// If listen is empty only this process can connect; otherwise it is a HOST:PORT.
func Embed(folder, listen, token string) (*Server, error) {
	options := &server.Options{
		JetStream:     true,
		StoreDir:      folder,
		DontListen:    listen == "",
		Authorization: token,
		NoSigs:        true,
	}
	if listen != "" {
		var err error
		if options.Host, options.Port, err = splitAddress(listen); err != nil {
			return nil, err
		}
	}
	if err := removeStreams(folder); err != nil {
		return nil, err
	}
	embedded, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("starting NATS: %w", err)
	}
	log := &fatalLog{}
	embedded.SetLogger(log, false, false)
	embedded.Start()
	if log.err == nil && !embedded.ReadyForConnections(30*time.Second) {
		log.err = errors.New("it did not become ready")
	}
	if log.err != nil {
		embedded.Shutdown()
		return nil, fmt.Errorf("starting NATS: %w", log.err)
	}
	return &Server{nats: embedded, folder: folder, token: token}, nil
}

func splitAddress(listen string) (host string, port int, err error) {
	host, portText, err := net.SplitHostPort(listen)
	if err == nil {
		port, err = strconv.Atoi(portText)
	}
	if err != nil {
		return "", 0, fmt.Errorf("NATS cannot listen on %q: want HOST:PORT", listen)
	}
	if port == 0 {
		port = server.RANDOM_PORT
	}
	return host, port, nil
}

// URL is where other processes connect.
func (s *Server) URL() string { return s.nats.ClientURL() }

// Connect links this process to the server, with no socket.
func (s *Server) Connect() (*Conn, error) {
	return connect("", nats.InProcessServer(s.nats), nats.Token(s.token), nats.MaxReconnects(-1))
}

// Close stops the server and removes its files.
func (s *Server) Close() error {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	return removeStreams(s.folder)
}

// removeStreams spares all but the server's own files, as the folder may be a user's.
func removeStreams(folder string) error {
	return os.RemoveAll(filepath.Join(folder, server.JetStreamStoreDir))
}

// fatalLog keeps the reason for a failed start, which the server only logs.
type fatalLog struct{ err error }

func (l *fatalLog) Fatalf(format string, args ...any) { l.err = fmt.Errorf(format, args...) }
func (*fatalLog) Errorf(string, ...any)               {}
func (*fatalLog) Warnf(string, ...any)                {}
func (*fatalLog) Noticef(string, ...any)              {}
func (*fatalLog) Debugf(string, ...any)               {}
func (*fatalLog) Tracef(string, ...any)               {}
