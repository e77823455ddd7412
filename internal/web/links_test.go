package web_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/web"
)

// follow returns the cookie that a link gives, as a header, or nothing.
func follow(t *testing.T, handler http.Handler, link string, headers ...string) string {
	t.Helper()
	reply := visit(handler, "GET", link, "", headers...)
	if reply.Code != http.StatusSeeOther || reply.Header().Get("Location") != "./" {
		t.Errorf("%s got %d %v", link, reply.Code, reply.Header())
	}
	cookie, _, _ := strings.Cut(reply.Header().Get("Set-Cookie"), ";")
	return cookie
}

func TestALinkSignsInOnceAndNotForEver(t *testing.T) {
	links := &web.Links{}
	handler := web.Handler(newFarm(t), web.Site{Token: "sesame", Links: links})
	synctest.Test(t, func(t *testing.T) {
		once := links.Once("")
		late := links.Once("")
		lasting := links.Lasting("")
		if follow(t, handler, once) == "" {
			t.Error("a new link does not sign in")
		}
		for _, link := range []string{once, "/signin", "/signin?code=sesame"} {
			if follow(t, handler, link) != "" {
				t.Errorf("%s signs in", link)
			}
		}
		time.Sleep(time.Hour)
		if follow(t, handler, late) != "" {
			t.Error("an old link signs in")
		}
		for range 2 {
			if follow(t, handler, lasting) == "" {
				t.Error("a lasting link does not sign in")
			}
		}
	})
}

func TestALinkAllowsOnlyWhatTheDashboardDoes(t *testing.T) {
	links := &web.Links{}
	handler := web.Handler(newFarm(t), web.Site{Token: "sesame", Links: links})
	cookie := follow(t, handler, links.Once(""))
	for route, allowed := range map[string]bool{
		"GET overview": true, "GET bests.zip": true, "POST steer": true, "POST upload": true, "POST recording": true,
		"POST weights": true, "DELETE weights": true, "GET tuning": true,
		"GET backup": false, "POST games/push": false, "POST restore/game": false, "POST revoke": false, "POST remove": false, "POST config": false,
		"POST submit/turn": false, "POST submit/report": false, "POST submit/again": false,
	} {
		method, path, _ := strings.Cut(route, " ")
		if got := visit(handler, method, "/api/v1/"+path, "", "Cookie", cookie); (got.Code != http.StatusUnauthorized) != allowed {
			t.Errorf("%s: got %d %s", route, got.Code, got.Body)
		}
	}

	full, _, _ := strings.Cut(visit(handler, "POST", "/api/v1/session", "sesame").Header().Get("Set-Cookie"), ";")
	link := links.Once("")
	if follow(t, handler, link, "Cookie", full) != "" || follow(t, handler, link) != "" {
		t.Error("a browser that has the token's cookie loses it, or leaves the link valid")
	}
}

func TestAWorkerTokenIsRefusedByName(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{Token: "sesame"})
	token := access.WorkerToken("sesame")
	for _, route := range []string{"GET /api/v1/status", "GET /metrics", "POST /api/v1/games/push", "POST /api/v1/submit/turn", "POST /api/v1/session"} {
		method, path, _ := strings.Cut(route, " ")
		got := visit(handler, method, path, token, "Authorization", "Bearer "+token)
		if got.Code != http.StatusForbidden || !strings.Contains(got.Body.String(), `"worker_token"`) || got.Header().Get("Set-Cookie") != "" {
			t.Errorf("%s: got %d %s", route, got.Code, got.Body)
		}
	}
}
