package web_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/web"
)

// A gallery is a farm of toygame.Canvas.
type gallery struct {
	*testing.T
	farm    *coordinator.Coordinator
	handler http.Handler
}

func newGallery(t *testing.T, beforeRender func(context.Context, string)) gallery {
	stored := must(store.OpenBolt(filepath.Join(t.TempDir(), "farm.db")))(t)
	t.Cleanup(func() { _ = stored.Close() })
	toys := problemfile.Catalogue{toygame.Canvas{BeforeRender: beforeRender}, toygame.Tour{}}
	options := coordinator.Options{Store: stored, Games: toys, Config: toyconfig.Load(t, toys), Log: slog.New(slog.DiscardHandler)}
	farm := must(coordinator.Open(t.Context(), options))(t)
	return gallery{t, farm, web.Handler(farm, web.Site{})}
}

func (g gallery) add(name string, answers ...string) {
	must(g.farm.Add(g.Context(), api.Upload{File: games.File{Name: name + ".canvas", Data: []byte("any")}}))(g.T)
	for _, answer := range answers {
		must(g.farm.Import(g.Context(), name, []byte(answer)))(g.T)
	}
}

func (g gallery) picture(name, hash string) *httptest.ResponseRecorder {
	return ask(g.handler, "/api/v1/picture", url.Values{"name": {name}, "hash": {hash}})
}

func TestAPictureIsSandboxedAndDrawnOnce(t *testing.T) {
	var renders atomic.Int32
	g := newGallery(t, func(context.Context, string) { renders.Add(1) })
	g.add("a", "one", "three")
	var asking sync.WaitGroup
	for range 8 {
		asking.Go(func() {
			got := g.picture("a", "")
			policy := got.Header().Get("Content-Security-Policy")
			if got.Body.String() != toygame.Picture("three") || got.Header().Get("Content-Type") != "image/svg+xml" ||
				!strings.HasPrefix(policy, "sandbox; default-src 'none';") || strings.Contains(policy, "script") {
				t.Errorf("got %v %s", got.Header(), got.Body)
			}
		})
	}
	asking.Wait()
	if got := g.picture("a", fmt.Sprintf("%x", sha256.Sum256([]byte("one")))); got.Body.String() != toygame.Picture("one") {
		t.Errorf("the earlier best is %s", got.Body)
	}
	if renders.Load() != 2 {
		t.Errorf("two answers were drawn %d times", renders.Load())
	}
}

func TestPicturesFailWithACause(t *testing.T) {
	var renders atomic.Int32
	g := newGallery(t, func(context.Context, string) { renders.Add(1) })
	g.add("unsolved")
	g.add("fail", "fail")
	g.add("panic", "panic")
	g.add("torn", "<g>")
	g.add("huge", strings.Repeat("x", 4<<20))
	must(g.farm.Add(t.Context(), api.Upload{File: toygame.Cities("town", 2, 1)}))(t)
	must(g.farm.Import(t.Context(), "town", []byte("1 0")))(t)
	for range 2 {
		for name, want := range map[string]refusal{
			"unsolved": {404, "no answer yet", "unsolved"}, "town": {404, "draws no pictures", "no_picture"},
			"fail": {500, "ink", "render_failed"}, "panic": {500, "spilt ink", "render_failed"},
			"torn": {500, "not SVG", "render_failed"}, "huge": {500, "4 MB", "render_failed"},
		} {
			got := refusalOf(t, g.handler, httptest.NewRequest(http.MethodGet, "http://localhost/api/v1/picture?name="+name, nil))
			if got.status != want.status || got.Cause != want.Cause || !strings.Contains(got.Message, want.Message) {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
	if renders.Load() != 4 {
		t.Errorf("four failures were drawn %d times", renders.Load())
	}
}

func TestASlowPictureHoldsUpOnlyOtherPictures(t *testing.T) {
	var running, slowRuns atomic.Int32
	began := make(chan struct{})
	g := newGallery(t, func(ctx context.Context, answer string) {
		defer running.Add(-1)
		if running.Add(1) > 1 {
			t.Error("two pictures are drawn at once")
		}
		if answer == "slow" && slowRuns.Add(1) == 1 {
			close(began)
			<-ctx.Done()
		}
	})
	g.add("slow", "slow")
	ctx, leave := context.WithCancel(t.Context())
	var asking sync.WaitGroup
	asking.Go(func() {
		g.handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/api/v1/picture?name=slow", nil))
	})
	<-began
	g.add("quick", "quick")
	asking.Go(func() {
		if got := g.picture("quick", ""); got.Code != http.StatusOK {
			t.Errorf("the next picture got %s", got.Body)
		}
	})
	if got := ask(g.handler, "/api/v1/overview", nil); strings.Count(got.Body.String(), "picture_version") != 2 {
		t.Errorf("the overview is %s", got.Body)
	}
	leave()
	asking.Wait()
	if got := g.picture("slow", ""); got.Code != http.StatusOK {
		t.Errorf("after a browser left, the picture got %s", got.Body)
	}
}
