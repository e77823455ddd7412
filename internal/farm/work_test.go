package farm

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/natstest"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestALocalWorkerFindsTheTokenOfEachFarmThatStartsAfterIt(t *testing.T) {
	t.Parallel()
	address := testenv.FreeAddress(t)
	workerOptions := optionsFor(t, toygame.Tour{}, "nats=nats://"+address, "threads=1")
	workerLog := watchLog(&workerOptions)
	work(t, workerOptions)
	workerLog.await("waiting for the farm", "")

	// Each farm generates a token of its own.
	for range 2 {
		options := optionsFor(t, toygame.Tour{}, "listen="+anyPort, "nats_listen="+address)
		log := watchLog(&options)
		f, _, stop := serveFarm(t, options)
		add(t, f, town)
		log.await("new best", optimum(t, town))
		stop()
	}
}

func TestAnOutsideServerWithTheWrittenConfigTakesTheWorkerToken(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "nats.conf")
	link := testenv.NewProxy(t, "")
	options := optionsFor(t, toygame.Tour{}, "listen="+anyPort, "nats="+link.Address, "nats_config="+path)
	log := watchLog(&options)
	f, _, _ := serveFarm(t, options)
	config, err := os.ReadFile(path)
	check(t, err)
	link.Aim(natstest.Start(t, string(config)).Addr().String())

	creds, err := f.credentials(t.Context())
	check(t, err)
	url := access.WithPin("tls://"+link.Address, creds.fingerprint())
	work(t, optionsFor(t, toygame.Tour{}, "nats="+url, "token="+access.WorkerToken(creds.token), "threads=1"))
	add(t, f, town)
	log.await("new best", optimum(t, town))
}

func TestAWorkerRefusesHalfAPin(t *testing.T) {
	t.Parallel()
	err := Work(t.Context(), optionsFor(t, toygame.Tour{}, "nats=tls://"+testenv.FreeAddress(t)+"#sha256=0123"))
	if !errors.Is(err, ErrSettings) || !strings.Contains(err.Error(), "copy the whole address") {
		t.Errorf("got %v", err)
	}
}
