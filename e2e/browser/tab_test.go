package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/internal/testenv"
)

// patience is only ever spent by a test that fails.
const patience = time.Minute

// A tab is a browser of its own with one page. Its methods fail the test on an
// error, and so does anything that the page writes to its console.
type tab struct {
	tb  testing.TB
	ctx context.Context
	// close ends the browser. The test's end does so too.
	close func()

	mu        sync.Mutex
	tolerated []string
}

func newTab(tb testing.TB) *tab {
	tb.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Missing(tb, "chromium")
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium),
		chromedp.WindowSize(1366, 900),
		chromedp.DisableGPU,
		// As root, Chromium does not start with its sandbox.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// The browser reaches nothing but loopback.
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(allocator)
	t := &tab{tb: tb, ctx: ctx}
	var listening sync.WaitGroup
	t.close = sync.OnceFunc(func() {
		_ = chromedp.Cancel(ctx) // Unlike a kill, it lets the browser delete its temporary files.
		stopBrowser()
		stopAllocator()
		listening.Wait()
	})
	tb.Cleanup(t.close)
	check(tb, chromedp.Do(ctx))

	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type != "debug" && !t.tolerates(message.Text) {
				tb.Errorf("the console has: %s (%s)", message, message.URL)
			}
		}
	})
	return t
}

// tolerate allows console messages that hold one of the texts, as for a request that is meant to fail.
func (t *tab) tolerate(texts ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tolerated = append(t.tolerated, texts...)
}

func (t *tab) tolerates(message string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.tolerated, func(text string) bool { return strings.Contains(message, text) })
}

func run[Result any](t *tab, action chromedp.Action[Result]) Result {
	t.tb.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	check(t.tb, err)
	return result
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	run(t, chromedp.Steps(steps...))
}

// open loads a page afresh, even if only its fragment is new.
func (t *tab) open(url string) {
	t.tb.Helper()
	t.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

func (t *tab) click(selector string) {
	t.tb.Helper()
	t.do(chromedp.Click(chromedp.CSS(selector)))
}

func (t *tab) press(selector, keys string) {
	t.tb.Helper()
	t.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// eval returns the value of a JavaScript expression, or of the promise that it gives.
func eval[Result any](t *tab, expression string) Result {
	t.tb.Helper()
	return run(t, chromedp.Evaluate[Result](expression, chromedp.EvalAwaitPromise))
}

// await waits until a JavaScript expression is true.
func (t *tab) await(condition string) {
	t.tb.Helper()
	met := eval[bool](t, fmt.Sprintf(`new Promise((resolve) => {
		const deadline = Date.now() + %d;
		const look = () => (%s) ? resolve(true) : Date.now() > deadline ? resolve(false) : setTimeout(look, 20);
		look();
	})`, (patience/2).Milliseconds(), condition))
	if !met {
		t.tb.Fatalf("waited in vain for %s on a page that says:\n%s", condition, eval[string](t, "document.body.innerText"))
	}
}

// awaitText waits until a visible element that matches the selector holds the text.
func (t *tab) awaitText(selector, text string) {
	t.tb.Helper()
	t.await(fmt.Sprintf(`[...document.querySelectorAll(%s)].some((e) => e.checkVisibility() && e.textContent.includes(%s))`, quoted(selector), quoted(text)))
}

// quoted is a JavaScript string.
func quoted(text string) string {
	literal, _ := json.Marshal(text) // Any string can be encoded.
	return string(literal)
}
