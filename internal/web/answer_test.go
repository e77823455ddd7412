package web_test

import (
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/web"
)

func ask(handler http.Handler, path string, query url.Values) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+path+"?"+query.Encode(), nil))
	return response
}

func TestAnAnswerIsDownloadedUnderASafeName(t *testing.T) {
	farm := newFarm(t)
	ctx := t.Context()
	handler := web.Handler(farm, web.Site{})
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("1 0")))
	const pair = "\n0 0\n0 5\n"
	for _, test := range []struct{ name, ending, heading, answer, hash, want string }{
		{"town", ".cities", "cities", "1 0", "", "town.tour"},
		{"town", ".cities", "cities", "1 0", hash, "town-" + hash[:8] + ".tour"},
		{"..\"café\"; <b>\u202e", ".cities", "cities", "1 0", "", "_café_; _b__.tour"},
		{"nul", ".cities", "cities", "1 0", "", "_nul.tour"},
		{"a%2Fb", ".cities", "cities", "1 0", "", "a_2Fb.tour"},
		{"isle", ".atlas", "region ../up", "../up: 1 0\n", "", "isle-.._up.tours"},
	} {
		must(farm.Add(ctx, api.Upload{File: games.File{Name: test.name + test.ending, Data: []byte(test.heading + pair)}}))(t)
		must(farm.Import(ctx, test.name, []byte(test.answer)))(t)
		got := ask(handler, "/api/v1/answer", url.Values{"name": {test.name}, "hash": {test.hash}})
		kind, parameters, err := mime.ParseMediaType(got.Header().Get("Content-Disposition"))
		if err != nil || kind != "attachment" || parameters["filename"] != test.want || got.Body.String() != test.answer {
			t.Errorf("%+v: got %q as %s %q, %v", test, got.Body, kind, parameters, err)
		}
	}
	gone := ask(handler, "/api/v1/answer", url.Values{"name": {"town"}, "hash": {"0123"}})
	if gone.Code != http.StatusNotFound || !strings.Contains(gone.Body.String(), `"unknown_answer"`) {
		t.Errorf("an unknown hash got %d %s", gone.Code, gone.Body)
	}
}
