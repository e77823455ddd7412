package farm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/web"
)

// An address is what a running farm leaves in its data folder, so that commands
// given the same folder can reach it.
type address struct {
	Farm  string `json:"farm"`
	URL   string `json:"url"`
	Token string `json:"token,omitempty"`
}

// serveAPI starts the HTTP API. With an empty address it takes any port on
// loopback, and a token that only the data folder's owner can read.
func (f *Farm) serveAPI(services *closers, listen string) (url string, err error) {
	if err := f.options.checkExposure(listen); err != nil {
		return "", err
	}
	token := f.options.Config.Token
	if listen == "" {
		listen, token = "127.0.0.1:0", rand.Text()
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	server := &http.Server{Handler: web.Handler(f.Coordinator, token), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			f.options.Log.Error("the API has stopped", "error", err)
		}
	}()
	services.add(server.Close)

	local := *listener.Addr().(*net.TCPAddr)
	if local.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	url = "http://" + local.String()
	note, err := json.Marshal(address{Farm: f.ID(), URL: url, Token: token})
	if err == nil {
		err = atomicfile.Write(f.options.path(addressFile), note, 0o600)
	}
	if err != nil {
		return "", err
	}
	services.add(func() error { return os.RemoveAll(f.options.path(addressFile)) })
	return url, nil
}
