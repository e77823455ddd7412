package farm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// tollFree is a game that refuses any value of its option.
type tollFree struct{ toygame.Regions }

func (g tollFree) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	if len(source.Options["tolls"]) > 0 {
		return nil, errors.New("no such road")
	}
	return g.Regions.Load(ctx, source)
}

const badTolls = "games.regions.options.tolls: [bad]\n"

// onFile returns options for a farm on Redis with a config file, and the way to save that.
func onFile(t *testing.T, redis, content string) (_ Options, save func(content string)) {
	options := optionsFor(t, tollFree{})
	path := filepath.Join(t.TempDir(), "farm.yaml")
	save = func(content string) { check(t, os.WriteFile(path, []byte(content), 0o644)) }
	save(content)
	var err error
	options.Config, err = configs.Load(configs.Schema{Games: options.Games.Infos(), Strategies: search.Names()},
		configs.Sources{File: path, Flags: []configs.Setting{{Key: "data", Value: options.Config.Data}, {Key: "redis", Value: redis}}})
	check(t, err)
	return options, save
}

// coordinate yields the farm of each tenure, and is closed if the coordinator ends.
func coordinate(t *testing.T, options Options) (tenures <-chan *Farm, stop func()) {
	farms := make(chan *Farm, 1)
	return farms, background(t, func(ctx context.Context) error {
		defer close(farms)
		return Coordinate(ctx, options, func(ctx context.Context, f *Farm) error {
			farms <- f
			<-ctx.Done()
			return nil
		})
	})
}

func TestAStandbyTakesOverThoughItsFilesHaveGoneBad(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	redis := testenv.Redis(t)
	knownPath := filepath.Join(t.TempDir(), "known.tsv")
	options, _ := onFile(t, redis, "# nothing\n")
	first, stopFirst := coordinate(t, options)
	add(t, <-first, toygame.Atlas("isle", 4, "north"))

	check(t, os.WriteFile(knownPath, []byte("isle\t1\n"), 0o644))
	options, save := onFile(t, redis, "known: "+knownPath+"\n")
	log := watchLog(&options)
	second, _ := coordinate(t, options)
	log.await("waiting for the store", "")
	check(t, os.Remove(knownPath))
	save("known: " + knownPath + "\n" + badTolls)
	stopFirst()
	f := <-second
	if f == nil {
		t.Fatal("the standby has ended")
	}

	check(t, os.WriteFile(knownPath, []byte("isle\t2\n"), 0o644))
	log.await("read the known scores again", "")
	if known := status(t, f).Problems[0].Known; known == nil || known.String() != "2" {
		t.Errorf("the known score is %v", known)
	}
}

func TestTheLastSoundConfigOutlastsARefusalAndALostLease(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	redis := testenv.StartRedis(t, "--appendonly", "no")
	options, save := onFile(t, redis.Address, "priority: 1\n")
	log := watchLog(&options)
	tenures, _ := coordinate(t, options)
	f := <-tenures
	add(t, f, toygame.Atlas("isle", 4, "north"))
	save("priority: 2\n")
	log.await("read the config again", "")
	sound := status(t, f).Config.Revision

	const refusal = "the config is refused, so the earlier one stays in use"
	save(badTolls)
	log.await(refusal, "")
	if got := status(t, f).Config; got.Revision != sound || !strings.Contains(got.Refused, "no such road") {
		t.Errorf("with an option that the game refuses, the config is %+v", got)
	}

	save("priority: -1\n")
	check(t, seizeBriefly(t, redis.Address))
	if got := status(t, <-tenures).Config.Revision; got != sound {
		t.Errorf("the config went from %s to %s", sound, got)
	}
}

func TestAStandbyIsHealthyWhileItsStoreIsThere(t *testing.T) {
	t.Parallel()
	redis := testenv.StartRedis(t, "--appendonly", "no")
	address := testenv.FreeAddress(t)
	first, _ := coordinate(t, optionsFor(t, tollFree{}, "redis="+redis.Address))
	<-first
	standby := optionsFor(t, tollFree{}, "redis="+redis.Address, "health_listen="+address)
	log := watchLog(&standby)
	coordinate(t, standby)
	log.await("waiting for the store", "")
	_, err := CheckHealth(t.Context(), standby, "")
	check(t, err)

	redis.Kill()
	log.await("waiting for the store", "")
	if _, err := CheckHealth(t.Context(), standby, ""); err == nil || !strings.Contains(err.Error(), errStoreAway.Error()) {
		t.Errorf("with no store, got %v", err)
	}
}

// seizeBriefly acts as another coordinator that changes something and stops.
func seizeBriefly(t *testing.T, address string) error {
	rival, err := store.OpenRedis(t.Context(), address, store.RedisOptions{Seize: true})
	check(t, err)
	c, err := optionsFor(t, tollFree{}).openCoordinator(t.Context(), rival)
	check(t, err)
	return errors.Join(c.Remove(t.Context(), "isle"), rival.Close())
}
