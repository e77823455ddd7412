package web_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/web"
)

// newApiary has the problem comb, with an answer of two flights, and keeps only bests.
func newApiary(t *testing.T, hive toygame.Hive) *coordinator.Coordinator {
	stored := must(store.OpenBolt(filepath.Join(t.TempDir(), "farm.db")))(t)
	t.Cleanup(func() { _ = stored.Close() })
	toys := problemfile.Catalogue{hive, toygame.Circuit{}}
	config := toyconfig.Load(t, toys, "keep.history=1", "keep.runners_up=0")
	farm := must(coordinator.Open(t.Context(), coordinator.Options{Store: stored, Games: toys, Config: config, Log: slog.New(slog.DiscardHandler)}))(t)
	must(farm.Add(t.Context(), api.Upload{File: toygame.Comb("comb", 5, 5)}))(t)
	must(farm.Import(t.Context(), "comb", []byte("ff")))(t)
	return farm
}

// pinned opens the best's film, and returns the query for its frames.
func pinned(t *testing.T, handler http.Handler) url.Values {
	var film struct{ Name, Revision, Hash string }
	if err := json.Unmarshal(ask(handler, "/api/v1/film", url.Values{"name": {"comb"}}).Body.Bytes(), &film); err != nil {
		t.Fatal(err)
	}
	return url.Values{"name": {film.Name}, "revision": {film.Revision}, "hash": {film.Hash}}
}

func expectReply(t *testing.T, got *httptest.ResponseRecorder, status int, text string) {
	t.Helper()
	if got.Code != status || !strings.Contains(got.Body.String(), text) {
		t.Errorf("got %d %s, want %d with %s", got.Code, got.Body, status, text)
	}
}

func TestAnOpenFilmOutlastsItsAnswer(t *testing.T) {
	farm := newApiary(t, toygame.Hive{})
	handler := web.Handler(farm, web.Site{})
	film := pinned(t, handler)
	must(farm.Import(t.Context(), "comb", []byte("fff")))(t)
	expectReply(t, ask(handler, "/api/v1/frames", film), http.StatusOK, `"score":"11529215046068469.78"}]`)
	expectReply(t, ask(handler, "/api/v1/film", film), http.StatusNotFound, `"unknown_answer"`)
	expectReply(t, ask(web.Handler(farm, web.Site{}), "/api/v1/frames", film), http.StatusNotFound, `"unknown_answer"`)
}

func TestFramesAreNeverThoseOfAnotherRevision(t *testing.T) {
	farm := newApiary(t, toygame.Hive{})
	film := pinned(t, web.Handler(farm, web.Site{}))
	expectReply(t, ask(web.Handler(farm, web.Site{}), "/api/v1/frames", film), http.StatusOK, `"2/25"`)
	must(farm.Add(t.Context(), api.Upload{File: toygame.Comb("comb", 6, 6)}))(t)
	expectReply(t, ask(web.Handler(farm, web.Site{}), "/api/v1/frames", film), http.StatusNotFound, `"unknown_answer"`)
}

func TestFilmsThatCannotBeShown(t *testing.T) {
	farm := newApiary(t, toygame.Hive{})
	handler := web.Handler(farm, web.Site{})
	must(farm.Add(t.Context(), api.Upload{File: toygame.Cities("town", 2, 1)}))(t)
	must(farm.Import(t.Context(), "town", []byte("1 0")))(t)
	expectReply(t, ask(handler, "/api/v1/film", url.Values{"name": {"town"}}), http.StatusNotFound, `"no_frames"`)
	for _, bad := range [][2]string{{"from", "3"}, {"from", "1.5"}, {"every", "0"}, {"hash", ""}, {"revision", ""}} {
		query := pinned(t, handler)
		query.Set(bad[0], bad[1])
		expectReply(t, ask(handler, "/api/v1/frames", query), http.StatusBadRequest, `"range"`)
	}
}

func TestAStuckGameHoldsUpNeitherTheFarmNorTheRequest(t *testing.T) {
	stuck := make(chan struct{})
	freed := make(chan struct{})
	defer close(freed)
	farm := newApiary(t, toygame.Hive{BeforeDraw: func(int) {
		close(stuck)
		<-freed
	}})
	ctx, leave := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		request := httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/api/v1/film?name=comb", nil)
		web.Handler(farm, web.Site{}).ServeHTTP(httptest.NewRecorder(), request)
	}()
	<-stuck
	if !must(farm.Import(t.Context(), "comb", []byte("fff")))(t).Better {
		t.Error("the new answer is not the best")
	}
	leave()
	<-ended
}
