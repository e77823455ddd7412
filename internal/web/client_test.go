package web_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/web"
)

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request went elsewhere") }))
	_, err := web.Dial(t.Context(), serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect)), "sesame")
	if err == nil || !strings.Contains(err.Error(), "redirects to "+elsewhere) {
		t.Errorf("got %v", err)
	}
}

func TestAHungFarmIsGivenUp(t *testing.T) {
	farm := web.Handler(newFarm(t), web.Site{})
	var hung atomic.Value
	hung.Store("/api/v1/status")
	client := must(web.Dial(t.Context(), serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, hung.Load().(string)) {
			<-r.Context().Done()
			return
		}
		farm.ServeHTTP(w, r)
	})), ""))(t)
	client.SetTimeout(50 * time.Millisecond)
	if _, err := client.Status(t.Context()); !errors.Is(err, web.ErrSilent) {
		t.Errorf("status got %v", err)
	}
	hung.Store("/")
	if _, err := client.Judge(t.Context(), "town", nil); !errors.Is(err, web.ErrSilent) {
		t.Errorf("judge got %v", err)
	}
}

func TestASlowRequestToALiveFarmIsWaitedFor(t *testing.T) {
	farm := web.Handler(newFarm(t), web.Site{})
	pings := make(chan struct{}, 100)
	client := must(web.Dial(t.Context(), serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			pings <- struct{}{}
		} else {
			// The first is Dial's. The others take longer than the client's patience.
			for range 5 {
				<-pings
			}
		}
		farm.ServeHTTP(w, r)
	})), ""))(t)
	client.SetTimeout(time.Second)
	if err := client.Remove(t.Context(), "absent"); err == nil || !strings.Contains(err.Error(), "unknown problem") {
		t.Errorf("got %v", err)
	}
}
