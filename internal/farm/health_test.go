package farm

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// A faultyStore has an error that names its address.
type faultyStore struct{ store.Store }

func (faultyStore) Fault() error { return errors.New("no reply from redis.example") }

func TestHealthTellsOfAStoreFaultButNotItsAddress(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	f, err := open(t.Context(), options, func(context.Context) (store.Store, error) {
		stored, err := store.OpenBolt(options.path(storeFile))
		return faultyStore{stored}, err
	})
	check(t, err)
	var services closers
	services.add(f.Close)
	defer func() { check(t, services.close()) }()
	_, err = f.serveAPI(&services, "", queueLink{})
	check(t, err)
	if _, err := CheckHealth(t.Context(), options, ""); err == nil || err.Error() != "unhealthy: "+errStoreFault.Error() {
		t.Errorf("got %v", err)
	}
}

func TestAFarmWithNoWorkerIsHealthyAndSaysThatNoJobCanRun(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{}, "listen="+anyPort, "nats_listen="+anyPort)
	f, _, _ := serveFarm(t, options)
	add(t, f, town)
	warnings, err := CheckHealth(t.Context(), options, "")
	check(t, err)
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "no job can run: ") || !strings.Contains(warnings[0], "worker") {
		t.Errorf("got the warnings %q", warnings)
	}
}
