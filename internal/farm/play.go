package farm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/evofarm/evofarm/internal/web"
)

// ServePlay serves a game's page until ctx ends. It calls ready with two links
// that sign in: one to print, and one for a command line, which works only once.
func ServePlay(ctx context.Context, options Options, listen string, game web.BrowserGame, ready func(lasting, once string)) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	if err := options.ResolveToken(ctx, MakeToken); err != nil {
		return err
	}
	secrets, err := credentialsOf(cmp.Or(options.Config.Token, rand.Text()))
	if err != nil {
		return err
	}
	listener, err := options.listenWithTLS(listen, secrets)
	if err != nil {
		return err
	}
	site := web.Site{
		Token: secrets.token, Links: &web.Links{}, Listen: listen, Hosts: options.Config.Hosts,
		API: web.Address{URL: "http://" + listener.Addr().String()},
	}
	url := options.serveHTTP(&services, listener, web.PlayHandler(game, site))
	ready(site.Links.Lasting(url), site.Links.Once(url))
	<-ctx.Done()
	return nil
}
