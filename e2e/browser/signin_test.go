package browser

import (
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestSigningIn(t *testing.T) {
	t.Parallel()
	const token = "sés+ame&100%"
	f := startFarm(t, "token="+token)
	other := startFarm(t, "token=other")
	page := newTab(t)
	page.tolerate("status of 401")

	page.open(f.url)
	page.press("#token", "wrong"+kb.Enter)
	page.awaitText(".sign-in", "not this farm’s token")
	page.press("#token", token+kb.Enter)
	page.awaitText("#actions", "Sign out")

	// Another farm on the same host has a cookie of its own.
	page.open(other.url + "#token=other")
	page.awaitText("#actions", "Sign out")
	page.open(f.url)
	page.awaitText("#actions", "Sign out")
	if cookies := eval[string](page, "document.cookie"); cookies != "" {
		t.Errorf("a script can read %q", cookies)
	}

	page.click("#sign-out")
	page.awaitText(".sign-in", "Sign in")
	page.open(f.url + "#token=" + url.PathEscape(token))
	page.awaitText("#actions", "Sign out")
	if address := eval[string](page, "location.href"); address != f.url+"#/" {
		t.Errorf("the address bar has %s", address)
	}
}

func TestTheSignInPageSaysHowToGetTheTokenUnderCompose(t *testing.T) {
	t.Parallel()
	f := startFarm(t, "token=sesame", "compose=true")
	page := newTab(t)
	page.open(f.url)
	page.awaitText("#token-command", "docker-compose exec -T coordinator printenv EVOFARM_TOKEN")
}
