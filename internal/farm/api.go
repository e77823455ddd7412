package farm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/web"
)

// An address is what a running farm leaves in its data folder, so that commands
// given the same folder can reach it.
type address struct {
	Format int    `json:"format"`
	Farm   string `json:"farm"`
	URL    string `json:"url"`
	Token  string `json:"token,omitempty"`
	// Fingerprint is that of the farm's certificate.
	Fingerprint string `json:"fingerprint,omitempty"`
	// API and NATS are the HOST:PORT on which each listens. NATS is empty unless it is embedded.
	API     string `json:"api,omitempty"`
	NATS    string `json:"nats,omitempty"`
	Machine string `json:"machine,omitempty"`
}

const addressFormat = 1

// A queueLink is the way to a farm's workers. It is zero if they are in this process.
type queueLink struct {
	conn *queue.Conn
	// embeddedURL is empty if the server is an outside one.
	embeddedURL string
}

// serveAPI starts the HTTP API. With an empty address it takes any port on
// loopback, and a token that only the data folder's owner can read.
func (f *Farm) serveAPI(services *closers, listen string, link queueLink) (url string, err error) {
	config := f.options.Config
	site := web.Site{Token: config.Token, Listen: listen, Hosts: config.Hosts, Games: f.options.Games, Fault: f.fault}
	if listen == "" {
		site.Listen, site.Token = "127.0.0.1:0", rand.Text()
	}
	listener, err := f.options.listen(site.Listen, "--listen")
	if err != nil {
		return "", err
	}
	site.API, site.NATS = f.options.doors(listener.Addr(), link)
	url = f.options.serveHTTP(services, listener, web.Handler(f.Coordinator, site))

	note, err := json.Marshal(address{Format: addressFormat, Farm: f.ID(), URL: url, Token: site.Token})
	if err == nil {
		err = atomicfile.Write(f.options.path(addressFile), note, 0o600)
	}
	if err != nil {
		return "", err
	}
	services.add(func() error { return os.RemoveAll(f.options.path(addressFile)) })
	if listen != "" && f.options.Listening != nil {
		f.options.Listening(url)
	}
	return url, nil
}

// doors says where teammates reach the farm: as advertised, or else where it listens.
func (o Options) doors(listener net.Addr, link queueLink) (api web.Door, nats []web.Door) {
	api = web.Door{URL: "http://" + listener.String(), Key: "listen"}
	for _, door := range web.Doors("advertise", "http", o.Config.Advertise) {
		if strings.HasPrefix(door.URL, "http") {
			api = door
		} else {
			nats = append(nats, door)
		}
	}
	switch {
	case link.conn == nil:
		return api, nil
	case nats != nil:
		return api, nats
	case link.embeddedURL != "":
		return api, web.Doors("nats_listen", "nats", link.embeddedURL)
	}
	return api, web.Doors("nats", "nats", o.Config.NATS)
}

// listen opens the address that a flag gave.
func (o Options) listen(address, flag string) (net.Listener, error) {
	if err := o.checkExposure(address); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// serveHTTP returns the URL at which this machine reaches the handler.
func (o Options) serveHTTP(services *closers, listener net.Listener, handler http.Handler) (url string) {
	server := web.NewServer(handler, o.Log)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			o.Log.Error("the HTTP server has stopped", "error", err)
		}
	}()
	services.add(server.Close)

	local := listener.Addr().String()
	if web.IsWildcard(local) {
		local = web.WithHost(local, "127.0.0.1")
	}
	return "http://" + local
}
