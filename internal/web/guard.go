package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/compose"
)

// guard refuses a request that names an unknown host, comes from another site's
// page, or lacks the token. It does so before any of the body is read.
func guard(next http.Handler, site Site) http.HandlerFunc {
	checkHost := site.hostCheck()
	origins := http.NewCrossOriginProtection()
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", contentPolicy)
		// A page on another port of this host would send the cookie.
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		switch err := checkHost(r); {
		case err != nil && r.URL.Path != healthPath:
			refuse(w, err)
		case origins.Check(r) != nil:
			refuse(w, fmt.Errorf("%w; use the evofarm command", errCrossOrigin))
		case isPublic(r.URL.Path):
			next.ServeHTTP(w, r)
		default:
			if err := site.refusal(r); err != nil {
				w.Header().Set("WWW-Authenticate", "Bearer")
				refuse(w, site.withTokenAdvice(err))
				return
			}
			next.ServeHTTP(w, r)
		}
	}
}

func isPublic(path string) bool {
	_, isAsset := assets()[path]
	return isAsset || path == healthPath || path == sessionPath || path == signInPath
}

// refusal is nil if a request has the token or a cookie that allows it, or needs neither.
func (s Site) refusal(r *http.Request) error {
	_, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case s.Token == "", s.hasBearerToken(r), s.tokenCookie.sentWith(r):
		return nil
	case s.linkCookie.sentWith(r) && linkAllows(r):
		return nil
	case access.IsWorkerToken(strings.TrimSpace(credentials)):
		return errWorkerToken
	}
	return ErrRefused
}

// withTokenAdvice adds to a refusal the command that gets the token, if there is one.
func (s Site) withTokenAdvice(refusal error) error {
	if s.ComposeTokenCommand == "" {
		return refusal
	}
	return fmt.Errorf("%w; %s", refusal, compose.Run(compose.ExportToken(s.ComposeTokenCommand)))
}

// hasBearerToken reports whether the request's Authorization header has the site's token.
func (s Site) hasBearerToken(r *http.Request) bool {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return s.Token != "" && strings.EqualFold(scheme, "Bearer") && matches(credentials, s.Token)
}

// hostCheck returns the check against DNS rebinding. A request that has the token
// may name any host, such as a Compose service: a foreign page lacks the token.
func (s Site) hostCheck() func(*http.Request) error {
	hosts := hostRule{s.names()}
	return func(r *http.Request) error {
		if s.hasBearerToken(r) {
			return nil
		}
		return hosts.check(r.Host)
	}
}

// matches compares hashes, so that its time does not even tell the secret's length.
func matches(offer, secret string) bool {
	offered := sha256.Sum256([]byte(strings.TrimSpace(offer)))
	wanted := sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(offered[:], wanted[:]) == 1
}

// A hostRule says to which hosts a request may be addressed. A web page can
// point a name of its own at the farm, and would then share its origin.
type hostRule struct {
	names []string
}

func (h hostRule) check(address string) error {
	host := HostOf(address)
	if IsLoopback(address) || ipOf(address).IsValid() || slices.Contains(h.names, host) {
		return nil
	}
	return fmt.Errorf("%w %q; use its IP address, or restart it with that name in EVOFARM_HOSTS (the key hosts)", errForeignHost, host)
}

// names are those, beside localhost, to which the site answers.
func (s Site) names() []string {
	names := machineNames()
	for _, address := range slices.Concat(s.Hosts, []string{s.Listen, s.API.URL}) {
		if host := HostOf(address); host != "" && !ipOf(address).IsValid() {
			names = append(names, host)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
