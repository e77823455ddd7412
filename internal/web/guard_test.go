package web_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/web"
)

// zeros never ends, and counts what is read.
type zeros struct{ read int }

func (z *zeros) Read(buffer []byte) (int, error) {
	z.read += len(buffer)
	return len(buffer), nil
}

// refusal is an error's JSON, spelt out so that a renamed field fails.
type refusal struct {
	status  int
	Message string `json:"error"`
	Cause   string `json:"cause"`
}

// refusalOf calls a handler, with no network.
func refusalOf(t *testing.T, handler http.Handler, request *http.Request) refusal {
	t.Helper()
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	got := refusal{status: response.Code}
	if err := json.Unmarshal(response.Body.Bytes(), &got); err != nil {
		t.Errorf("%s: %v in %s", request.URL, err, response.Body)
	}
	return got
}

func TestHosts(t *testing.T) {
	farm := newFarm(t)
	machine := must(os.Hostname())(t)
	site := web.Site{Listen: "bound.example:1", Hosts: []string{"Farm.Example", "http://pasted.example:7170/", ""}, API: web.Address{URL: "https://public.example"}}
	const never, always = "EVOFARM_HOSTS", ""
	for host, cure := range map[string]string{
		"localhost:1": always, "LOCALHOST.": always, "[::1]": always, "127.0.0.2:1": always, machine + ":1": always,
		"bound.example": always, "farm.example.:80": always, "pasted.example": always, "public.example": always,
		"192.0.2.1:1": always, "[2001:db8::1]:1": always, "0.0.0.0": always,
		"localhost.example": never, "127.0.0.1.example": never, "sub.farm.example": never, "": never,
	} {
		for _, site.Token = range []string{"", "sesame"} {
			request := httptest.NewRequest(http.MethodGet, "/api/v1/session", nil)
			request.Host = host
			got := refusalOf(t, web.Handler(farm, site), request)
			if cure == always {
				if got.status != http.StatusOK {
					t.Errorf("%q, token %q: got %+v", host, site.Token, got)
				}
			} else if got.status != http.StatusForbidden || got.Cause != "host" || !strings.Contains(got.Message, cure) {
				t.Errorf("%q, token %q: got %+v, want a refusal that names %s", host, site.Token, got, cure)
			}
		}
	}
}

func TestOnlyTheRightTokenLetsARequestNameAnyHost(t *testing.T) {
	farm := newFarm(t)
	for _, test := range []struct {
		token, header string
		status        int
	}{
		{"sesame", "Bearer sesame", http.StatusOK},
		{"sesame", "Bearer wrong", http.StatusForbidden},
		{"sesame", "", http.StatusForbidden},
		{"", "Bearer ", http.StatusForbidden},
	} {
		for _, path := range []string{"/metrics", "/api/v1/status"} {
			request := httptest.NewRequest(http.MethodGet, "http://coordinator:7170"+path, nil)
			request.Header.Set("Authorization", test.header)
			response := httptest.NewRecorder()
			web.Handler(farm, web.Site{Token: test.token}).ServeHTTP(response, request)
			if response.Code != test.status {
				t.Errorf("%s, %+v: got %d", path, test, response.Code)
			}
		}
	}
}

func TestHealthUnderAnUnknownHostGivesNoDetail(t *testing.T) {
	for fault, status := range map[error]int{nil: http.StatusOK, errors.New("a detail"): http.StatusServiceUnavailable} {
		handler := web.HealthHandler(web.Site{Health: func() ([]string, error) { return []string{"a detail"}, fault }})
		for host, wantDetail := range map[string]bool{"localhost": true, "coordinator": false} {
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://"+host+"/healthz", nil))
			if response.Code != status || strings.Contains(response.Body.String(), "a detail") != wantDetail {
				t.Errorf("%s, %v: got %d %s", host, fault, response.Code, response.Body)
			}
		}
	}
}

func TestRefusalsAreJSONAndReadNoMoreThanTheyMust(t *testing.T) {
	testenv.Slow(t)
	handler := web.Handler(newFarm(t), web.Site{Token: "sesame"})
	for name, test := range map[string]struct {
		path, header, value string
		length              int64
		status              int
		cause, text         string
		mostRead            int
	}{
		"no token":         {header: "Authorization", status: 401, cause: "token", text: "EVOFARM_TOKEN"},
		"no scheme":        {header: "Authorization", value: "sesame", status: 401, cause: "token"},
		"metrics":          {path: "/metrics", header: "Authorization", status: 401, cause: "token"},
		"through health":   {path: "/healthz/../api/v1/add", header: "Authorization", status: 401, cause: "token"},
		"another origin":   {header: "Origin", value: "http://page.example", status: 403, cause: "origin"},
		"another port":     {header: "Sec-Fetch-Site", value: "same-site", status: 403, cause: "origin"},
		"a declared file":  {header: "Origin", value: "http://localhost", length: 64<<20 + 1, status: 413, cause: "too_large", text: "64 MB"},
		"an endless file":  {status: 413, cause: "too_large", text: "64 MB", mostRead: 64<<20 + 1},
		"an endless other": {path: "/api/v1/remove", status: 413, cause: "too_large", text: "64 KB", mostRead: 64<<10 + 1},
		"no such route":    {path: "/api/v2/add", status: 404, cause: "no_route"},
		"the wrong method": {path: "/api/v1/status", status: 405, cause: "method", text: "takes GET"},
	} {
		body := &zeros{}
		request := httptest.NewRequest(http.MethodPost, "http://localhost"+cmp.Or(test.path, "/api/v1/add"), body)
		request.ContentLength = cmp.Or(test.length, -1)
		request.Header.Set("Authorization", "bearer sesame")
		request.Header.Set(test.header, test.value)
		got := refusalOf(t, handler, request)
		if got.status != test.status || got.Cause != test.cause || !strings.Contains(got.Message, test.text) || body.read > test.mostRead {
			t.Errorf("%s: got %+v after %d bytes", name, got, body.read)
		}
	}
}

func TestEveryFileRouteTakesALargeBody(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{})
	for route, want := range map[string]string{"add?file=a.txt": "unrecognised_file", "judge?name=a": "unknown_problem", "import?name=a": "unknown_problem"} {
		request := httptest.NewRequest(http.MethodPost, "http://localhost/api/v1/"+route, strings.NewReader(strings.Repeat("x", 1<<20)))
		if got := refusalOf(t, handler, request); got.Cause != want {
			t.Errorf("%s: got %+v", route, got)
		}
	}
}

func TestARefusalDoesNotWaitForTheBody(t *testing.T) {
	url := serve(t, web.Handler(newFarm(t), web.Site{Token: "sesame"}))
	conn := must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))(t)
	defer func() { _ = conn.Close() }()
	fmt.Fprint(conn, "POST /api/v1/add HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n")
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body := must(io.ReadAll(response.Body))(t); response.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %s %s", response.Status, body)
	}
}

func TestAWrongMethodIsToldOfAllTheRightOnes(t *testing.T) {
	handler := web.Handler(newFarm(t), web.Site{})
	for route, want := range map[string]string{"add": "POST", "config": "GET, POST", "session": "GET, POST, DELETE"} {
		if got := visit(handler, http.MethodPut, "/api/v1/"+route, ""); got.Code != http.StatusMethodNotAllowed || got.Header().Get("Allow") != want {
			t.Errorf("%s: got %d, allowing %q", route, got.Code, got.Header().Get("Allow"))
		}
	}
}
