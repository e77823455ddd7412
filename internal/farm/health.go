package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/files/watch"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/internal/web"
)

// errStoreFault replaces the store's own error, which may name the store's address.
var errStoreFault = errors.New("the store cannot be written; evofarm status says why")

// health returns the farm's warnings, and a fault if the farm cannot work. The texts are public, so they hold no secret.
func (f *Farm) health() (warnings []string, fault error) {
	status := f.StoreStatus()
	if status.StoreFault != "" {
		return nil, errStoreFault
	}
	if status.CopyFault != "" {
		warnings = append(warnings, "the store's private copy cannot be written; evofarm status says why")
	}
	for _, repair := range status.Repairs {
		warnings = append(warnings, "at "+repair.At.Format(time.RFC3339)+" "+repair.What)
	}
	if conn := f.conn.Load(); conn != nil {
		fault = conn.Fault()
	}
	// A stalled farm is healthy, because Compose and scripts start workers only after this check passes.
	if stalled := f.Stalled(); stalled != "" {
		warnings = append(warnings, "no job can run: "+stalled)
	}
	return warnings, fault
}

var errStoreAway = errors.New("the store cannot be reached; the log says why")

// A healthState is a coordinator's health, both while it has the store and while it waits. A standby is healthy.
type healthState struct {
	// farm is nil while the coordinator waits for the store.
	farm      atomic.Pointer[Farm]
	storeAway atomic.Bool
}

func (p *healthState) health() ([]string, error) {
	if f := p.farm.Load(); f != nil {
		return f.health()
	}
	if p.storeAway.Load() {
		return nil, errStoreAway
	}
	return nil, nil
}

// serveHealth serves health on an address of its own, if the config asks for that.
func (o Options) serveHealth(services *closers, health func() ([]string, error)) error {
	config := o.Config
	if config.HealthListen == "" {
		return nil
	}
	listener, err := listen(config.HealthListen, "--health-listen")
	if err != nil {
		return err
	}
	site := web.Site{Listen: config.HealthListen, Hosts: config.Hosts, Health: health}
	o.Log.Info("serving health", "url", o.serveHTTP(services, listener, web.HealthHandler(site)))
	return nil
}

// CheckHealth returns no error only if the coordinator or worker at an address is
// healthy. With no address, it asks the one that the config leads to.
func CheckHealth(ctx context.Context, options Options, address string) (warnings []string, err error) {
	config := options.Config
	address = cmp.Or(address, config.Farm)
	if address != "" {
		return web.CheckHealth(ctx, address)
	}
	switch client, err := options.dialOwn(ctx); {
	case err != nil:
		return nil, err
	case client != nil:
		return web.CheckHealth(ctx, client.URL())
	case config.HealthListen == "" && config.IsGiven("data"):
		return nil, fmt.Errorf("no farm is running in %s; start one, or give a URL", config.Data)
	}
	return web.CheckHealth(ctx, cmp.Or(config.HealthListen, config.Listen, DefaultListen))
}

// logStoreFaults logs when the store fails and when it works again. An idle
// farm writes nothing, and would otherwise log neither.
func (f *Farm) logStoreFaults() (stop func()) {
	var failing, copyFailing bool
	return regularly.Do(context.Background(), watch.Interval, func(context.Context) {
		err := f.store.Fault()
		switch {
		case err != nil && !failing:
			f.options.Log.Warn("nothing can be stored, so workers keep their best answers for now", "error", err)
		case err == nil && failing:
			f.options.Log.Info("the store works again")
		}
		copyFault := f.StoreStatus().CopyFault
		if copyFault != "" && !copyFailing {
			f.options.Log.Warn("the latest bests are only in the store and with the workers", "error", copyFault)
		}
		copyFailing = copyFault != ""
		failing = err != nil
	})
}
