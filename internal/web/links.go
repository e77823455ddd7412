package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	signInPath = "/signin"
	// linkTime is how long a link for one use is valid.
	linkTime = time.Hour
)

// Links makes the links that sign a browser in. A link holds a random code in
// place of the token, because logs have more readers than a token file has.
type Links struct {
	mu    sync.Mutex
	valid []link
}

type link struct {
	code string
	// expires is zero for a link that can be used again and again.
	expires time.Time
}

// Once returns a link to the site at a URL, which works once, within linkTime.
func (l *Links) Once(siteURL string) string { return l.add(siteURL, time.Now().Add(linkTime)) }

// Lasting returns a link that works for as long as the process runs.
func (l *Links) Lasting(siteURL string) string { return l.add(siteURL, time.Time{}) }

func (l *Links) add(siteURL string, expires time.Time) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	code := rand.Text()
	l.valid = append(l.valid, link{code, expires})
	return siteURL + signInPath + "?code=" + code
}

func (l *Links) redeem(code string) (valid bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.valid, func(candidate link) bool { return matches(code, candidate.code) })
	if i < 0 {
		return false
	}
	expires := l.valid[i].expires
	if expires.IsZero() {
		return true
	}
	l.valid = slices.Delete(l.valid, i, i+1)
	return time.Now().Before(expires)
}

// signInEndpoint leads to the page in any case, which asks for the token if the link was used already.
func signInEndpoint(site Site, cookieLife time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A browser that is signed in uses up the link too, so that no reader of the log can use it.
		valid := site.Links != nil && site.Links.redeem(r.URL.Query().Get("code"))
		if valid && !site.tokenCookie.sentWith(r) {
			http.SetCookie(w, site.linkCookie.cookie(r, cookieLife))
		}
		// http.Redirect would make the path absolute, which is wrong behind a proxy that adds a prefix.
		w.Header().Set("Location", "./")
		w.WriteHeader(http.StatusSeeOther)
	}
}

// linkAllows reports whether the cookie from a link is enough for a request.
// It allows what the pages do, which neither brings code nor destroys an answer.
func linkAllows(r *http.Request) bool {
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return r.URL.Path != backupPath
	}
	return slices.Contains([]string{steerPath, weightsPath, uploadPath, runPath, recordingPath, playPath + "/click", playPath + "/step", playPath + "/answer"}, r.URL.Path)
}
