package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/web"
)

// visit calls a handler, with no network. The headers are names and values in turn.
func visit(handler http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body))
	response := httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	handler.ServeHTTP(response, request)
	return response
}

func TestTheCookieStandsInForTheToken(t *testing.T) {
	farm := newFarm(t)
	handler := web.Handler(farm, web.Site{Token: "sesame"})
	if wrong := visit(handler, "POST", "/api/v1/session", "sesam"); wrong.Code != http.StatusUnauthorized || wrong.Header().Get("Set-Cookie") != "" {
		t.Errorf("a wrong token got %d %v", wrong.Code, wrong.Header())
	}
	cookie := must(http.ParseSetCookie(visit(handler, "POST", "/api/v1/session", "sesame\n").Header().Get("Set-Cookie")))(t)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Name != "evofarm_"+farm.ID() || strings.Contains(cookie.Value, "sesame") {
		t.Errorf("the cookie is %s", cookie)
	}
	sessionCookie := cookie.Name + "=" + cookie.Value
	for name, test := range map[string]struct {
		got  *httptest.ResponseRecorder
		want int
	}{
		"a read":          {visit(handler, "GET", "/api/v1/overview", "", "Cookie", sessionCookie), 200},
		"a write":         {visit(handler, "POST", "/api/v1/config", "{}", "Cookie", sessionCookie, "Origin", "http://localhost"), 200},
		"after a restart": {visit(web.Handler(farm, web.Site{Token: "sesame"}), "GET", "/api/v1/overview", "", "Cookie", sessionCookie), 200},
		"another port":    {visit(handler, "POST", "/api/v1/config", "{}", "Cookie", sessionCookie, "Origin", "http://localhost:8000"), 403},
		"a new token":     {visit(web.Handler(farm, web.Site{Token: "new"}), "GET", "/api/v1/overview", "", "Cookie", sessionCookie), 401},
		"another farm":    {visit(web.Handler(newFarm(t), web.Site{Token: "sesame"}), "GET", "/api/v1/overview", "", "Cookie", sessionCookie), 401},
		"an empty cookie": {visit(handler, "GET", "/api/v1/overview", "", "Cookie", cookie.Name+"="), 401},
		"no dashboard":    {visit(web.HealthHandler(web.Site{Token: "sesame"}), "GET", "/metrics", "", "Cookie", "="), 401},
		"through a file":  {visit(handler, "GET", "/static/../api/v1/overview", ""), 401},
		"the zip":         {visit(handler, "GET", "/api/v1/bests.zip", ""), 401},
	} {
		if test.got.Code != test.want {
			t.Errorf("%s: got %d %s", name, test.got.Code, test.got.Body)
		}
	}
}

func TestTheDashboardsFilesNeedNoToken(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{Token: "sesame"})
	for path, kind := range map[string]string{"/": "text/html", "/static/main.js": "text/javascript", "/static/base.css": "text/css"} {
		got := visit(handler, "GET", path, "")
		if got.Code != http.StatusOK || !strings.HasPrefix(got.Header().Get("Content-Type"), kind) ||
			!strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: got %d %v", path, got.Code, got.Header())
		}
		if again := visit(handler, "GET", path, "", "If-None-Match", got.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s: got %d when it was kept", path, again.Code)
		}
	}
}
