package farm

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/web"
)

// HostPlay serves a game's page until ctx ends. It calls ready with the page's address.
func HostPlay(ctx context.Context, options Options, listen string, game web.Playing, ready func(url string)) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	if err := options.SettleToken(ctx, MakeToken); err != nil {
		return err
	}
	listener, err := options.listen(listen, "--listen")
	if err != nil {
		return err
	}
	site := web.Site{Token: options.Config.Token, Listen: listen, Hosts: options.Config.Hosts}
	ready(options.serveHTTP(&services, listener, web.PlayHandler(game, site)))
	<-ctx.Done()
	return nil
}
