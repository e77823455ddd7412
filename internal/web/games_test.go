package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/web"
)

func TestListsComeInObjects(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{})
	if got := visit(handler, http.MethodGet, "/api/v1/games", "").Body.String(); !strings.HasPrefix(got, `{"games":[{`) {
		t.Errorf("the games are %s", got)
	}
	for _, body := range []string{`{"hashes":[]}`, `{"hashes":["` + strings.Repeat("0", 64) + `"]}`} {
		if got := visit(handler, http.MethodPost, "/api/v1/games/lacks", body).Body.String(); got != body+"\n" {
			t.Errorf("of %s the farm lacks %s", body, got)
		}
	}
}
