package farm

import (
	"context"
	"errors"
	"os"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
)

// ServeRecording shows a recorded match on the dashboard of a temporary farm, until
// ctx ends. It calls ready with a link to the page, which signs in.
func ServeRecording(ctx context.Context, options Options, file games.File, game string, ready func(url string)) (err error) {
	var services closers
	defer func() { err = errors.Join(err, services.close()) }()
	if err := options.ResolveToken(ctx, MakeToken); err != nil {
		return err
	}
	private := *options.Config
	private.NATSConfig = ""
	options.Config = &private
	options.Known = known.Scores{}
	if private.Data, err = os.MkdirTemp("", "evofarm-replay-"); err != nil {
		return err
	}
	services.add(func() error { return os.RemoveAll(private.Data) })
	f, err := Open(ctx, options)
	if err != nil {
		return err
	}
	services.add(f.Close)
	address, err := f.serveAPI(&services, private.Listen, queueLink{})
	if err != nil {
		return err
	}
	client, err := options.dial(ctx, address)
	if err != nil {
		return err
	}
	fragment, err := client.ShowRecording(ctx, file, game)
	if err != nil {
		return err
	}
	ready(f.links.Lasting(address) + fragment)
	<-ctx.Done()
	return nil
}
