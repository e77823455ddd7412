package farm

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/compose"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/replica"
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
	// API and NATS say where each listens. NATS is empty unless it is embedded.
	API     string `json:"api,omitempty"`
	NATS    string `json:"nats,omitempty"`
	Machine string `json:"machine,omitempty"`
	// Redis is where the store is, unless it is embedded.
	Redis replica.Place `json:"redis,omitempty"`
}

const addressFormat = 1

// A queueLink is a farm's connection to NATS. It is zero if the workers are in this process.
type queueLink struct {
	conn *queue.Conn
	// embeddedURL is empty if the server is an outside one.
	embeddedURL string
}

// serveAPI starts the HTTP API. With an empty address it takes any port on
// loopback, and a token that only the data folder's owner can read.
func (f *Farm) serveAPI(services *closers, listen string, link queueLink) (url string, err error) {
	private := listen == ""
	var secrets credentials
	if private {
		listen = "127.0.0.1:0"
		secrets, err = credentialsOf(rand.Text())
	} else {
		secrets, err = f.credentials(context.Background())
	}
	if err != nil {
		return "", err
	}
	listener, err := f.options.listenWithTLS(listen, secrets)
	if err != nil {
		return "", err
	}
	site := web.Site{Token: secrets.token, Links: &f.links, Listen: listen, Hosts: f.options.Config.Hosts, Games: f.options.Games, Health: f.health}
	site.ComposeTokenCommand = compose.TokenCommand(f.options.Config)
	site.API, site.NATS = f.options.publicAddresses(listener.Addr(), link, secrets.fingerprint())
	if link.conn != nil && f.options.givesNATSTheToken() {
		site.NATSWantsFarmToken = link.conn.DemandsCredentials
	}

	// The address is written first, so that whoever finds the farm healthy can also find its token.
	own := address{
		Format: addressFormat, Farm: f.ID(), URL: localURL(listener), Token: secrets.token,
		Fingerprint: secrets.fingerprint(), API: listener.Addr().String(), NATS: link.embeddedURL, Redis: f.place(),
	}
	if err := f.options.writeAddress(services, own, !private && !f.options.Config.Compose); err != nil {
		return "", errors.Join(err, listener.Close())
	}
	services.addStop(f.keepReachable())
	url = f.options.serveHTTP(services, listener, web.Handler(f.Coordinator, site))
	if !private && f.options.Listening != nil {
		f.options.Listening(f.SignInLink(url))
	}
	return url, nil
}

// SignInLink returns a link that signs one browser in to the dashboard at the API's URL.
func (f *Farm) SignInLink(url string) string { return f.links.Once(url) }

// writeAddress keeps the address in the data folder and, if it is to be shared, in the user's state folder.
func (o Options) writeAddress(services *closers, own address, share bool) error {
	own.Machine, _ = os.Hostname() // If this fails, it also fails for the readers, so the names still match.
	content, err := json.Marshal(own)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(o.path(addressFile), content, 0o600); err != nil {
		return err
	}
	services.add(func() error { return os.RemoveAll(o.path(addressFile)) })
	if !share {
		return nil
	}
	if err := shareAddress(services, content); err != nil {
		o.Log.Info("commands and workers on this machine find the token only through the data folder", "reason", err)
	}
	return nil
}

// publicAddresses says where teammates reach the farm: as advertised, or else where it listens.
func (o Options) publicAddresses(listener net.Addr, link queueLink, fingerprint string) (api web.Address, nats []web.Address) {
	api = web.Address{URL: "http://" + listener.String(), Key: "listen"}
	for _, addr := range web.ParseAddresses("advertise", "http", o.Config.Advertise) {
		if strings.HasPrefix(addr.URL, "http") {
			api = addr
		} else {
			nats = append(nats, addr)
		}
	}
	api.Fingerprint = fingerprint
	switch {
	case link.conn == nil:
		return api, nil
	case nats != nil:
	case link.embeddedURL != "":
		nats = web.ParseAddresses("nats_listen", "nats", link.embeddedURL)
	default:
		nats = web.ParseAddresses("nats", "nats", o.Config.NATS)
	}
	for i, addr := range nats {
		if o.ownsNATS() && !strings.HasPrefix(addr.URL, "ws") {
			nats[i].Fingerprint = fingerprint
		}
	}
	return api, nats
}

// givesNATSTheToken reports whether the coordinator signs in to an outside server with the farm's token itself.
func (o Options) givesNATSTheToken() bool {
	hasCredentials := func(addr web.Address) bool { return addr.NeedsCredentials }
	return !o.ownsNATS() && o.Config.Token != "" && !slices.ContainsFunc(web.ParseAddresses("nats", "nats", o.Config.NATS), hasCredentials)
}

// listenWithTLS opens the address of --listen, for both HTTPS and plain HTTP.
func (o Options) listenWithTLS(address string, secrets credentials) (net.Listener, error) {
	config, err := o.serverTLS(secrets.certificate)
	if err != nil {
		return nil, err
	}
	listener, err := listen(address, "--listen")
	if err != nil {
		return nil, err
	}
	if !web.IsLoopback(address) && len(secrets.token) < minSafeTokenLength {
		o.Log.Warn("the token is short, so another machine could guess it; unset it, and the farm makes a safe one")
	}
	return web.AllowTLS(listener, config), nil
}

// listen opens the address that a flag gave.
func listen(address, flag string) (net.Listener, error) {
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
	return localURL(listener)
}

func localURL(listener net.Listener) string {
	local := listener.Addr().String()
	if web.IsWildcard(local) {
		local = web.WithHost(local, "127.0.0.1")
	}
	return "http://" + local
}
