package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/access"
)

const (
	sessionPath = "/api/v1/session"
	sessionTime = 30 * 24 * time.Hour
	// untilBrowserCloses is the life of a cookie with no Max-Age.
	untilBrowserCloses time.Duration = 0
)

// A sessionCookie is the cookie of a browser that has signed in. Cookies ignore ports, so
// it is named after its farm, and is not the token itself, which also opens NATS.
// It outlasts restarts, and ends when the token changes.
type sessionCookie struct{ name, value string }

func cookiesFor(farm, token string) (byToken, byLink sessionCookie) {
	name := "evofarm_" + farm
	sign := func(text string) sessionCookie {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(text))
		return sessionCookie{name, hex.EncodeToString(mac.Sum(nil))}
	}
	return sign(name), sign(name + " by link")
}

func (c sessionCookie) sentWith(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(c.name), func(cookie *http.Cookie) bool { return matches(cookie.Value, c.value) })
}

// cookie is Secure if the page came over TLS, directly or through a proxy.
func (c sessionCookie) cookie(r *http.Request, life time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: c.name, Value: c.value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	}
}

type session struct {
	NeedsToken bool `json:"needs_token"`
	Admitted   bool `json:"admitted"`
	// TokenCommand is for the sign-in page.
	TokenCommand string `json:"token_command,omitempty"`
}

func serveSessions(mux *http.ServeMux, site Site, cookieLife time.Duration) {
	needsToken := site.Token != ""
	reply := func(admitted bool) session { return session{needsToken, admitted, site.ComposeTokenCommand} }
	mux.Handle("GET "+signInPath, signInEndpoint(site, cookieLife))
	mux.Handle("GET "+sessionPath, endpoint(func(r *http.Request, _ []byte) (session, error) {
		return reply(site.refusal(r) == nil), nil
	}))
	// The token is the body, since a URL is apt to be logged and a header cannot hold all text.
	mux.HandleFunc("POST "+sessionPath, func(w http.ResponseWriter, r *http.Request) {
		endpoint(func(r *http.Request, token []byte) (session, error) {
			if access.IsWorkerToken(strings.TrimSpace(string(token))) {
				return session{}, errWorkerToken
			}
			if needsToken && !matches(string(token), site.Token) {
				return session{}, fmt.Errorf("that is the wrong token: %w", ErrRefused)
			}
			if needsToken {
				http.SetCookie(w, site.tokenCookie.cookie(r, cookieLife))
			}
			return reply(true), nil
		})(w, r)
	})
	mux.HandleFunc("DELETE "+sessionPath, func(w http.ResponseWriter, r *http.Request) {
		if needsToken {
			http.SetCookie(w, sessionCookie{name: site.tokenCookie.name}.cookie(r, -time.Second))
		}
		respond(w, http.StatusOK, reply(!needsToken))
	})
}
