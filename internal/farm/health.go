package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/evofarm/evofarm/internal/watch"
	"github.com/evofarm/evofarm/internal/web"
)

// errStoreFault stands for the store's own error, which may name its address.
var errStoreFault = errors.New("the store takes no writes; evofarm status says why")

// fault says, in words that anyone may read, why the farm cannot work.
func (f *Farm) fault() error {
	if f.store.Fault() != nil {
		return errStoreFault
	}
	if conn := f.conn.Load(); conn != nil {
		return conn.Fault()
	}
	return nil
}

var errStoreAway = errors.New("the store cannot be reached; the log says why")

// A post is a coordinator's health from one tenure to the next. A standby is healthy.
type post struct {
	// farm is nil while it waits.
	farm      atomic.Pointer[Farm]
	storeAway atomic.Bool
}

func (p *post) fault() error {
	if f := p.farm.Load(); f != nil {
		return f.fault()
	}
	if p.storeAway.Load() {
		return errStoreAway
	}
	return nil
}

// serveHealth serves health on an address of its own, if the config asks for that.
func (o Options) serveHealth(services *closers, fault func() error) error {
	config := o.Config
	if config.HealthListen == "" {
		return nil
	}
	listener, err := listen(config.HealthListen, "--health-listen")
	if err != nil {
		return err
	}
	site := web.Site{Listen: config.HealthListen, Hosts: config.Hosts, Fault: fault}
	o.Log.Info("serving health", "url", o.serveHTTP(services, listener, web.HealthHandler(site)))
	return nil
}

// CheckHealth returns nil only if the coordinator or worker at an address is
// healthy. With no address, it asks the one that the config leads to.
func CheckHealth(ctx context.Context, options Options, address string) error {
	config := options.Config
	if address = cmp.Or(address, config.Farm); address != "" {
		return web.CheckHealth(ctx, address)
	}
	switch client, err := options.dialOwn(ctx); {
	case err != nil:
		return err
	case client != nil:
		return web.CheckHealth(ctx, client.URL())
	case config.HealthListen == "" && config.IsGiven("data"):
		return fmt.Errorf("no farm is running in %s; start one, or give a URL", config.Data)
	}
	return web.CheckHealth(ctx, cmp.Or(config.HealthListen, config.Listen, DefaultListen))
}

// logStoreFaults tells when the store goes and when it is back, which an idle
// farm would not otherwise notice aloud.
func (f *Farm) logStoreFaults() (stop func()) {
	failing := false
	return regularly(watch.Interval, func(context.Context) {
		err := f.store.Fault()
		switch {
		case err != nil && !failing:
			f.options.Log.Warn("nothing can be stored, so workers are holding their bests", "error", err)
		case err == nil && failing:
			f.options.Log.Info("the store works again")
		}
		failing = err != nil
	})
}
