package farm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/natstest"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func work(t *testing.T, options Options) (stop func()) {
	return background(t, func(ctx context.Context) error { return Work(ctx, options) })
}

func TestAFarmOnRedisAndAnOutsideQueue(t *testing.T) {
	t.Parallel()
	settings := []string{"redis=" + testenv.Redis(t), "listen=" + anyPort}
	server := natstest.Start(t, "")
	settings = append(settings, "nats="+server.ClientURL())

	// The worker comes first, and waits.
	workerOptions := optionsFor(t, toygame.Tour{}, "nats="+server.ClientURL(), "threads=1")
	workerLog := watchLog(&workerOptions)
	stopWorker := work(t, workerOptions)
	workerLog.await("waiting for the farm", "")

	options := optionsFor(t, toygame.Tour{}, settings...)
	log := watchLog(&options)
	_, addresses, stop := serveFarm(t, options)
	client, err := options.dial(t.Context(), addresses.API)
	check(t, err)
	add(t, client, town)
	log.await("new best", optimum(t, town))
	stopWorker()
	before := status(t, client)
	stop()

	// Nothing is needed from the first data folder.
	f, _, _ := serveFarm(t, optionsFor(t, toygame.Tour{}, settings...))
	expectOptimum(t, f, town)
	if after := status(t, f); after.Farm != before.Farm || after.Steps == 0 || after.Steps != before.Steps || after.Problems[0].Members < 2 {
		t.Errorf("%+v resumes as %+v", before, after)
	}
	if _, err := os.Stat(options.path(storeFile)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a farm on Redis has a bbolt file too: %v", err)
	}
}

func TestAWorkerWithOtherRulesGetsNoJobs(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{}, "listen="+anyPort, "nats_listen="+anyPort, "token=sesame")
	log := watchLog(&options)
	f, addresses, _ := serveFarm(t, options)
	add(t, f, town)
	join := func(game toygame.Tour) {
		work(t, optionsFor(t, game, "nats="+addresses.NATS, "token=sesame", "threads=1"))
	}
	join(toygame.Tour{Rules: 2, BeforeMove: func(string) { t.Error("a worker with other rules made a move") }})
	log.await("worker joined", "")
	join(toygame.Tour{})
	log.await("new best", optimum(t, town))
	if workers := status(t, f).Workers; workers != 2 {
		t.Errorf("there are %d workers", workers)
	}
}

func TestWrongSettingsAreRefusedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string][]string{
		"either --nats":     {"nats=" + testenv.FreeAddress(t), "nats_listen=" + anyPort},
		"the Redis address": {"redis=redis://" + testenv.FreeAddress(t) + "/first"},
	} {
		_, err := openToServe(t.Context(), optionsFor(t, toygame.Tour{}, settings...))
		if !errors.Is(err, ErrSettings) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", settings, err, want)
		}
	}
	if err := Work(t.Context(), optionsFor(t, toygame.Tour{})); !errors.Is(err, ErrSettings) {
		t.Errorf("a worker with no address got %v", err)
	}
}

func TestADataFolderHasOneFarmAtATime(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	openFarm(t, options)
	if _, err := Open(t.Context(), options); !errors.Is(err, store.ErrInUse) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnusableDataFolderIsRefusedWithTheCure(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o644))
	options := optionsFor(t, toygame.Tour{}, "data="+file, "nats="+testenv.FreeAddress(t))
	_, openErr := Open(t.Context(), options)
	for _, err := range []error{openErr, Work(t.Context(), options)} {
		if !errors.Is(err, problemfile.ErrUnusable) || !strings.Contains(err.Error(), "--data") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnIdleCoordinatorLogsThatRedisHasGoneAndComeBack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	redis := testenv.StartRedis(t)
	options := optionsFor(t, toygame.Tour{}, "redis="+redis.Address, "listen="+anyPort, "nats_listen="+anyPort)
	log := watchLog(&options)
	serveFarm(t, options)
	redis.Kill()
	log.await("nothing can be stored, so workers keep their best answers for now", "")
	redis.Restart()
	log.await("the store works again", "")
}
