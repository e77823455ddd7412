package browser

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

var screenshots = flag.String("screenshots", "", "a `folder` for a picture of every page, at each width and in each colour scheme")

// inspect checks that the open page fits a laptop and a phone, and takes any screenshots.
func (t *tab) inspect(name string) {
	t.tb.Helper()
	for _, screen := range []struct {
		name          string
		width, height int64
	}{{"phone", 375, 740}, {"laptop", 1366, 800}} {
		t.do(chromedp.EmulateViewport(screen.width, screen.height))
		if excess := eval[int](t, "document.documentElement.scrollWidth - innerWidth"); excess > 0 {
			t.tb.Errorf("%s is %d pixels too wide for a %s", name, excess, screen.name)
		}
		if *screenshots == "" {
			continue
		}
		for _, scheme := range []string{"dark", "light"} {
			t.useScheme(scheme)
			path := filepath.Join(*screenshots, fmt.Sprintf("%s-%s-%s.png", name, screen.name, scheme))
			check(t.tb, os.WriteFile(path, run(t, chromedp.FullScreenshot(100)), 0o644))
		}
	}
}

func (t *tab) useScheme(scheme string) {
	t.tb.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, media)
	check(t.tb, err)
}

func TestEveryPageFitsEveryScreen(t *testing.T) {
	t.Parallel()
	f := startFarm(t, "token=sesame", "strategy=auto")
	page := newTab(t)
	page.open(f.url)
	page.awaitText("h1", "Sign in")
	page.inspect("sign-in")
	page.open(f.url + "#token=sesame")
	page.awaitText("#welcome", "No problems yet")
	page.inspect("overview-empty")

	for _, name := range []string{"cistern", "expedition", "geodes", "quarry", "thicket", "vaults"} {
		f.add(example(t, name))
	}
	page.open(f.url + "#/problem?name=lifter/expedition")
	page.awaitText("#history", "No answer yet")
	page.inspect("problem-empty")

	long := games.File{Name: fmt.Sprintf("a_long_name_%060d.cities", 7), Data: toygame.Cities("", 30, 1).Data}
	f.add(long, toygame.Atlas("isles", 12, "north", "south", "west"))
	f.SetKnown(known.Scores{"expedition": "2500", "quarry": "100", "vaults": "900", "isles": "9.50"})
	_, err := f.Steer(t.Context(), "thicket", api.Steer{Paused: "true"})
	check(t, err)
	f.startWorker()
	page.await("document.querySelectorAll('#strategies tbody tr').length > 2 && document.querySelector('#history tbody tr')")
	page.inspect("problem-busy")
	page.click("#history .links a")
	page.await("document.querySelector('#replay canvas')?.checkVisibility()")
	page.inspect("replay")
	page.open(f.url + "#/problem?name=regions/isles&part=south")
	page.awaitText("#score", "3 of 3 parts")
	page.inspect("problem-parts")
	page.open(f.url)
	page.awaitText("#workers", "working")
	page.inspect("overview-busy")

	page.tolerate("net::ERR_")
	f.stop()
	page.awaitText("#outage", "has not answered")
	page.inspect("gone")
}
