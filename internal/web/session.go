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
)

const (
	sessionPath = "/api/v1/session"
	sessionTime = 30 * 24 * time.Hour
)

// A pass is the cookie of a browser that has signed in. Cookies ignore ports, so
// it is named after its farm, and is not the token itself, which also opens NATS.
// It outlasts restarts, and ends when the token changes.
type pass struct{ name, value string }

func passFor(farm, token string) pass {
	name := "evofarm_" + farm
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(name))
	return pass{name, hex.EncodeToString(mac.Sum(nil))}
}

func (p pass) shownBy(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(p.name), func(cookie *http.Cookie) bool { return matches(cookie.Value, p.value) })
}

// cookie is Secure if the page came through an HTTPS proxy.
func (p pass) cookie(r *http.Request, life time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: p.name, Value: p.value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	}
}

type session struct {
	NeedsToken bool `json:"needs_token"`
	Admitted   bool `json:"admitted"`
}

func serveSessions(mux *http.ServeMux, site Site) {
	needsToken := site.Token != ""
	mux.Handle("GET "+sessionPath, endpoint(func(r *http.Request, _ []byte) (session, error) {
		return session{needsToken, site.admits(r)}, nil
	}))
	// The token is the body, since a URL is apt to be logged and a header cannot hold all text.
	mux.HandleFunc("POST "+sessionPath, func(w http.ResponseWriter, r *http.Request) {
		endpoint(func(r *http.Request, token []byte) (session, error) {
			if needsToken && !matches(string(token), site.Token) {
				return session{}, fmt.Errorf("that is the wrong token: %w", ErrRefused)
			}
			if needsToken {
				http.SetCookie(w, site.pass.cookie(r, sessionTime))
			}
			return session{needsToken, true}, nil
		})(w, r)
	})
	mux.HandleFunc("DELETE "+sessionPath, func(w http.ResponseWriter, r *http.Request) {
		if needsToken {
			http.SetCookie(w, pass{name: site.pass.name}.cookie(r, -time.Second))
		}
		respond(w, http.StatusOK, session{needsToken, !needsToken})
	})
}
