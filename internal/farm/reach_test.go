package farm

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/web"
)

// A site is a farm, with the settings that lead to its data folder and its API.
type site struct{ id, data, listen, url string }

func runningSite(t *testing.T, settings ...string) site {
	options := optionsFor(t, toygame.Tour{}, append(settings, "listen="+anyPort, "nats_listen="+anyPort)...)
	f, addresses, _ := serveFarm(t, options)
	return site{f.ID(), sameData(options), "listen=" + strings.TrimPrefix(addresses.API, "http://"), addresses.API}
}

// stoppedSite has crashed, and left its address behind, if it is given one.
func stoppedSite(t *testing.T, staleURL string) site {
	options := optionsFor(t, toygame.Tour{})
	f := openFarm(t, options)
	check(t, f.Close())
	if staleURL != "" {
		content, err := json.Marshal(address{Format: addressFormat, Farm: f.ID(), URL: staleURL})
		check(t, errors.Join(err, os.WriteFile(options.path(addressFile), content, 0o600)))
	}
	return site{id: f.ID(), data: sameData(options)}
}

func TestANewerAddressIsRefusedByName(t *testing.T) {
	options := optionsFor(t, toygame.Tour{})
	check(t, openFarm(t, options).Close())
	check(t, os.WriteFile(options.path(addressFile), []byte(`{"url": [], "format": 2}`), 0o600))
	_, err := Reach(t.Context(), options, Intent{DataChosen: true})
	if err == nil || !strings.Contains(err.Error(), "address.json has format 2, and was written by a newer evofarm") {
		t.Errorf("got %v", err)
	}
}

func TestReach(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	vacant := testenv.FreeAddress(t)
	running := runningSite(t)
	guarded := runningSite(t, "token=sesame")
	stopped := stoppedSite(t, "")
	crashed := stoppedSite(t, "http://"+vacant)
	usurped := stoppedSite(t, running.url)
	chosen := Intent{DataChosen: true}

	for name, test := range map[string]struct {
		settings []string
		intent   Intent
		id       string
		// text is a part of the place or of the error.
		text  string
		cause error
	}{
		"a named farm":                 {settings: []string{"farm=" + running.url, stopped.data}, id: running.id, text: "running at " + running.url},
		"a named farm that is away":    {settings: []string{"farm=http://" + vacant, stopped.data}, text: "no farm answers"},
		"a named farm of this user":    {settings: []string{"farm=" + guarded.url}, id: guarded.id, text: "running"},
		"a named farm, a wrong token":  {settings: []string{"farm=" + guarded.url, "token=wrong"}, text: "EVOFARM_TOKEN", cause: web.ErrRefused},
		"a named farm, its token":      {settings: []string{"farm=" + guarded.url, "token=sesame"}, id: guarded.id, text: "running"},
		"the folder's farm, running":   {settings: []string{guarded.data, running.listen}, id: guarded.id, text: "running"},
		"the folder's farm, stopped":   {settings: []string{stopped.data}, id: stopped.id, text: "stopped, in"},
		"the folder's farm, crashed":   {settings: []string{crashed.data}, id: crashed.id, text: "stopped"},
		"another farm at its old port": {settings: []string{usurped.data}, id: usurped.id, text: "stopped"},
		"only a listening farm":        {settings: []string{running.listen}, intent: Intent{Create: true}, id: running.id, text: "running"},
		"a guarded farm, its token":    {settings: []string{guarded.listen, "token=sesame"}, id: guarded.id, text: "running"},
		"only a guarded farm":          {settings: []string{guarded.listen, "token=wrong"}, text: "EVOFARM_TOKEN", cause: web.ErrRefused},
		"stopped and listening":        {settings: []string{stopped.data, running.listen}, text: "--farm " + running.url, cause: ErrSettings},
		"stopped and guarded":          {settings: []string{stopped.data, guarded.listen, "token=wrong"}, text: "choose with", cause: ErrSettings},
		"stopped and chosen":           {settings: []string{stopped.data, running.listen}, intent: chosen, id: stopped.id, text: "stopped"},
		"an empty folder, chosen":      {settings: []string{running.listen}, intent: chosen, text: "there is no farm in"},
		"nothing":                      {text: "there is no farm in"},
		"nothing yet":                  {intent: Intent{Create: true}, text: "stopped, in"},
	} {
		options := optionsFor(t, toygame.Tour{}, append([]string{"listen=" + vacant}, test.settings...)...)
		farm, err := Reach(t.Context(), options, test.intent)
		if err != nil {
			if !strings.Contains(err.Error(), test.text) || test.id != "" || test.cause != nil && !errors.Is(err, test.cause) {
				t.Errorf("%s: got %v, want %q", name, err, test.text)
			}
			if files, _ := os.ReadDir(options.Config.Data); test.settings == nil && len(files) > 0 {
				t.Errorf("%s: left %v behind", name, files)
			}
			continue
		}
		if !strings.Contains(farm.Place, test.text) || test.id != "" && farm.ID() != test.id {
			t.Errorf("%s: got %s %s, want %s %s", name, farm.ID(), farm.Place, test.id, test.text)
		}
		check(t, farm.Close())
	}
}

func TestASolveIsReachedOnlyThroughItsFolder(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Tour{})
	log := watchLog(&options)
	f := openFarm(t, options)
	problems := add(t, f, town)
	ended := make(chan struct{})
	background(t, func(ctx context.Context) error {
		defer close(ended)
		return f.Solve(ctx, problems, Budget{Threads: 1})
	})
	log.await("new best", "")

	farm, err := Reach(t.Context(), options, Intent{DataChosen: true})
	check(t, err)
	best(t, farm, "town")
	if _, err := web.Dial(t.Context(), strings.TrimPrefix(farm.Place, "running at "), ""); !errors.Is(err, web.ErrRefused) {
		t.Errorf("a stranger got %v", err)
	}
	// With nothing left to do the run ends, perhaps before it has replied.
	_ = farm.Remove(t.Context(), "town")
	<-ended
	if _, err := os.Stat(options.path(addressFile)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the address outlives the run: %v", err)
	}
}
