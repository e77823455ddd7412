package queue

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/evofarm/evofarm/internal/access"
)

// A Server is a NATS server inside this process.
type Server struct {
	nats      *server.Server
	farmToken string
}

// Embed starts a server for the farm with a token. If listen is empty only this
// process can connect. Otherwise listen is a HOST:PORT, which speaks both plain
// text and TLS with the farm's certificate.
func Embed(listen, farmToken string) (*Server, error) {
	options := &server.Options{DontListen: listen == "", NoSigs: true}
	if err := options.ProcessConfigString(usersConfig(farmToken)); err != nil {
		return nil, fmt.Errorf("starting NATS: %w", err)
	}
	if listen != "" {
		if farmToken == "" {
			return nil, errors.New("NATS does not listen without a token")
		}
		certificate, err := access.NewCertificate(farmToken)
		if err != nil {
			return nil, err
		}
		options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
		options.AllowNonTLS = true
		if options.Host, options.Port, err = splitAddress(listen); err != nil {
			return nil, err
		}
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
	return &Server{nats: embedded, farmToken: farmToken}, nil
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

// URL is where other processes connect, in plain text.
func (s *Server) URL() string {
	return "nats://" + strings.TrimPrefix(s.nats.ClientURL(), "tls://")
}

// Connect links this process to the server as the coordinator, with no socket.
func (s *Server) Connect() (*Conn, error) {
	return connect("", coordinatorUser(s.farmToken), nats.InProcessServer(s.nats), nats.MaxReconnects(-1))
}

// Close stops the server.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// fatalLog keeps the reason for a failed start, which the server only logs.
type fatalLog struct{ err error }

func (l *fatalLog) Fatalf(format string, args ...any) { l.err = fmt.Errorf(format, args...) }
func (*fatalLog) Errorf(string, ...any)               {}
func (*fatalLog) Warnf(string, ...any)                {}
func (*fatalLog) Noticef(string, ...any)              {}
func (*fatalLog) Debugf(string, ...any)               {}
func (*fatalLog) Tracef(string, ...any)               {}
