package web_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/web"
)

func TestUploadsAreToldApartAndMatchedByName(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{})
	const cities, atlas = "cities\n0 0\n0 5\n", "region all\n0 0\n0 5\n"
	for _, step := range []struct{ query, body, want string }{
		{"file=town.tour", "1 0", `"cause":"unknown_problem"`},
		{"file=town.cities", cities, `"name":"tour/town","change":"new"`},
		{"file=town.cities", cities, `"change":"unchanged"`},
		{"file=town.txt", "1 0", `"name":"tour/town","score":"10","better":true`},
		{"file=town.tour.txt", "1 0", `"name":"tour/town","score":"10","better":false`},
		{"file=TOWN.TOUR", "1 0", `"name":"tour/town","score":"10","better":false`},
		{"file=town.tour", cities, `"cause":"invalid_answer"`},
		{"file=town.atlas", atlas, `"name":"regions/town","change":"new"`},
		{"file=town.tours", "all: 1 0", `"name":"regions/town","score":"0.10"`},
		{"file=town.txt", "1 0", `say tour/town or regions/town`},
		{"file=any.txt&name=tour/town", "1 0", `"name":"tour/town","score":"10"`},
		{"file=town.cities&name=tour/town", cities, `it is a problem, not an answer`},
		{"file=duel.json", "{“game”: 1}", `use plain double quotes`},
		{"file=../up.cities", cities, `"cause":"unusable_file"`},
	} {
		if got := visit(handler, "POST", "/api/v1/upload?"+step.query, step.body).Body.String(); !strings.Contains(got, step.want) {
			t.Errorf("%s: got %s, want %s", step.query, got, step.want)
		}
	}
	if got := visit(handler, "POST", "/api/v1/steer?name=tour/town&paused=true", "").Body.String(); !strings.Contains(got, "regions/town has changed too") {
		t.Errorf("pausing a name of two games got %s", got)
	}
	for _, query := range []string{"sort=luck", "offset=x", "span=1"} {
		if got := visit(handler, "GET", "/api/v1/overview?"+query, ""); got.Code != http.StatusBadRequest {
			t.Errorf("%s: got %d %s", query, got.Code, got.Body)
		}
	}
}

func solved(t *testing.T, farm web.Service, names ...string) {
	for _, name := range names {
		must(farm.Add(t.Context(), api.Upload{File: toygame.Cities(name, 2, 1)}))(t)
		must(farm.Import(t.Context(), name, []byte("1 0")))(t)
	}
}

func TestNoNameEscapesOrCollidesInTheZip(t *testing.T) {
	farm := newFarm(t)
	handler := web.Handler(farm, web.Site{})
	if got := visit(handler, "GET", "/api/v1/bests.zip", ""); got.Code != http.StatusNotFound || got.Header().Get("Content-Disposition") != "" {
		t.Errorf("with no answer, got %d %v", got.Code, got.Header())
	}
	zipped := func() (names []string) {
		data := visit(handler, "GET", "/api/v1/bests.zip", "").Body.Bytes()
		for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data))))(t).File {
			if content := must(io.ReadAll(must(file.Open())(t)))(t); string(content) != "1 0" {
				t.Errorf("%s holds %q", file.Name, content)
			}
			names = append(names, file.Name)
		}
		slices.Sort(names)
		return names
	}
	solved(t, farm, "a:b", "a?b", "a_b", "C:x", "..up", "nul", "Aux.x", "map", "MAP", "café")
	must(farm.Add(t.Context(), api.Upload{File: toygame.Cities("unsolved", 2, 1)}))(t)
	want := []string{"C_x.tour", "MAP~2.tour", "_..up.tour", "_Aux.x.tour", "_nul.tour", "a_b.tour", "a_b~2.tour", "a_b~3.tour", "café.tour", "map.tour"}
	if got := zipped(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	visit(handler, "POST", "/api/v1/upload?file=map.atlas", "region all\n0 0\n0 5\n")
	if got := zipped(); got[0] != "tour/C_x.tour" || len(got) != len(want) {
		t.Errorf("with two games, got %q", got)
	}
}

// A forgetfulFarm cannot read the answer to "lost".
type forgetfulFarm struct{ web.Farm }

func (f forgetfulFarm) Submission(ctx context.Context, name string) (api.Submission, error) {
	if name == "tour/lost" {
		return api.Submission{}, errors.New("the store is away")
	}
	return f.Farm.Submission(ctx, name)
}

func TestAZipThatLacksAnAnswerFailsToArrive(t *testing.T) {
	farm := newFarm(t)
	solved(t, farm, "kept", "lost")
	response, err := http.Get(serve(t, web.Handler(forgetfulFarm{farm}, web.Site{})) + "/api/v1/bests.zip")
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		_, err = io.ReadAll(response.Body)
	}
	if err == nil {
		t.Errorf("got %s", response.Status)
	}
}
