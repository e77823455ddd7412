package web_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/web"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func errorOf[T any](_ T, err error) error { return err }

func newFarm(t *testing.T) *coordinator.Coordinator {
	stored := must(store.OpenBolt(filepath.Join(t.TempDir(), "farm.db")))(t)
	t.Cleanup(func() { _ = stored.Close() })
	toys := problemfile.Catalogue{toygame.Tour{}, toygame.Regions{}}
	options := coordinator.Options{Store: stored, Games: toys, Config: toyconfig.Load(t, toys), Log: slog.New(slog.DiscardHandler)}
	return must(coordinator.Open(t.Context(), options))(t)
}

func serve(t *testing.T, handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAClientStandsInForItsFarm(t *testing.T) {
	farm := newFarm(t)
	ctx := t.Context()
	client := must(web.Dial(ctx, strings.TrimPrefix(serve(t, web.Handler(farm, web.Site{})), "http://"), ""))(t)
	if client.ID() != farm.ID() {
		t.Errorf("the ID is %q, want %q", client.ID(), farm.ID())
	}
	for _, name := range []string{"plain", "two words", "a+b&c=d#e?%2F", "..dots..x", "café"} {
		file := games.File{Name: name + ".atlas", Data: []byte("region all\n0 0\n0 5\n")}
		if added := must(client.Add(ctx, api.Upload{File: file}))(t); added.Problem.Name != name || added.Change != api.New {
			t.Errorf("added %+v", added)
		}
		answer := []byte("all: 1 0\n")
		judged := must(client.Judge(ctx, name, answer))(t)
		imported := must(client.Import(ctx, "regions/"+name, answer))(t)
		if *judged.Score != "0.10" || !judged.Better || !reflect.DeepEqual(judged, imported) {
			t.Errorf("judged %+v, imported %+v", judged, imported)
		}
		if err := client.Remove(ctx, name); err != nil {
			t.Error(err)
		}
		best := must(client.Submission(ctx, name))(t)
		if best.FileName != name+".tours" || string(best.Data) != string(answer) || !best.Problem.Resting {
			t.Errorf("the submission is %+v", best)
		}
	}
	if status := must(client.Status(ctx))(t); len(status.Problems) != 5 || *status.Problems[0].Score != "0.10" {
		t.Errorf("the status is %+v", status)
	}
}

func TestErrorsKeepTheirTextAndCauses(t *testing.T) {
	farm := newFarm(t)
	ctx := t.Context()
	client := must(web.Dial(ctx, serve(t, web.Handler(farm, web.Site{})), ""))(t)
	must(farm.Add(ctx, api.Upload{File: toygame.Cities("town", 3, 1)}))(t)
	add := func(name, data string) func(web.Service) error {
		return func(s web.Service) error {
			return errorOf(s.Add(ctx, api.Upload{File: games.File{Name: name, Data: []byte(data)}}))
		}
	}
	requests := map[error]func(web.Service) error{
		problemfile.ErrUnrecognised: add("notes.txt", "milk"),
		problemfile.ErrUnusable:     add("../up.cities", "cities\n0 0\n1 1\n"),
		games.ErrInvalid:            func(s web.Service) error { return errorOf(s.Import(ctx, "town", []byte("1"))) },
		api.ErrUnknownProblem:       func(s web.Service) error { return s.Remove(ctx, "village") },
		api.ErrUnsolved:             func(s web.Service) error { return errorOf(s.Submission(ctx, "town")) },
	}
	for cause, request := range requests {
		near, far := request(farm), request(client)
		if !errors.Is(far, cause) || far.Error() != near.Error() {
			t.Errorf("got %v, want %v", far, near)
		}
		for other := range requests {
			if errors.Is(near, other) != errors.Is(far, other) {
				t.Errorf("%v: whether it is %q changed on the way", near, other)
			}
		}
	}
}

func TestATokenIsDemanded(t *testing.T) {
	url := serve(t, web.Handler(newFarm(t), web.Site{Token: "sesame"}))
	for token, want := range map[string]error{"": web.ErrRefused, "sesam": web.ErrRefused, "sesame": nil} {
		if _, err := web.Dial(t.Context(), url, token); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", token, err, want)
		}
	}
}

func TestDialTellsAFarmFromOtherThings(t *testing.T) {
	saying := func(body string) string {
		return serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
	}
	for address, want := range map[string]string{
		"http://me:secret@" + testenv.FreeAddress(t): "no farm answers",
		"http://me:secret@127.0.0.1:port":            "not of the form",
		"ftp://127.0.0.1":                            "not of the form",
		serve(t, http.NotFoundHandler()):             "not a farm",
		saying("<html>"):                             "not a farm",
		saying("{}"):                                 "not a farm",
	} {
		_, err := web.Dial(t.Context(), address, "")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no password", address, err, want)
		}
	}
}
