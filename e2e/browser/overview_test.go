package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// numbers is a game whose answer is its own score.
type numbers struct{}

func (numbers) Info() games.Info {
	return games.Info{Name: "numbers", Decimals: 2, AnswerEnding: ".number"}
}

func (numbers) Recognise(games.File) bool                                   { return true }
func (n numbers) Load(context.Context, games.Source) (games.Problem, error) { return n, nil }

func (numbers) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	score, err := strconv.ParseInt(string(answer), 10, 64)
	return games.Verdict{Score: score}, err
}

// startNumbers has a problem for each score: p0, p1 and so on.
func startNumbers(t *testing.T, scores ...int64) *testFarm {
	f := startFarmOf(t, problemfile.Catalogue{numbers{}})
	for i, score := range scores {
		f.add(games.File{Name: fmt.Sprintf("p%d.txt", i)})
		f.answer(fmt.Sprint("p", i), fmt.Sprint(score))
	}
	return f
}

// awaitRows waits until the table of problems begins with the names.
func (t *tab) awaitRows(names ...string) {
	t.tb.Helper()
	t.await(fmt.Sprintf(`[...document.querySelectorAll('#problems td.name a')].slice(0, %d).map((a) => a.textContent).join() === %s`,
		len(names), quoted(strings.Join(names, ","))))
}

func TestAScoreRisesWithoutAReloadAndOutlastsTheFarm(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	page := newTab(t)
	f.add(example(t, "quarry"))
	f.answer("quarry", "A")
	page.open(f.link())
	page.awaitText("#alerts", "No job can run")
	page.await(`document.querySelector('#problems td.best').textContent === '0'`)
	eval[bool](page, "window.sameDocument = true")

	stopWorker := f.startWorker()
	page.await(`parseInt(document.querySelector('#problems td.best').textContent) > 0 && document.querySelector('#alerts').hidden`)
	page.awaitText("#workers", "working")
	stopWorker()

	page.tolerate("net::ERR_")
	f.stop()
	page.awaitText("#outage", "The farm has not answered since")
	f.start()
	page.await(`document.querySelector('#outage').hidden && window.sameDocument`)
	// The chart still begins with the first answer.
	page.press(".plot", strings.Repeat(kb.ArrowLeft, 30))
	page.await(`document.querySelector('.readout').textContent.startsWith('0 · 1 solved')`)
}

func TestScoresAreShownExactly(t *testing.T) {
	t.Parallel()
	f := startNumbers(t, math.MaxInt64-2, 1<<53+1)
	page := newTab(t)
	f.answer("p0", fmt.Sprint(math.MaxInt64-1))
	f.SetKnown(known.Scores{"p0": "92233720368547758.07"})
	page.open(f.link())
	page.awaitText(".total", "92,323,792,361,095,167.99")
	page.awaitText("#problems tr", "92,233,720,368,547,758.06"+"92,233,720,368,547,758.07"+"0.01")
	page.awaitText("#problems tr", "90,071,992,547,409.93")
	page.inspect("overview-huge")
	page.click("#problems td.name a")
	page.awaitText("#history tr", "92,233,720,368,547,758.06+0.01")
	page.awaitText("#runners-up tr", "92,233,720,368,547,758.05-0.01")
	page.awaitText(".scores span", "92,233,720,368,547,758.06")
	page.inspect("problem-huge")
}

func TestTheTableSortsFiltersAndKeepsItsPlace(t *testing.T) {
	t.Parallel()
	scores := make([]int64, 53)
	for i := range scores {
		scores[i] = int64(i)
	}
	f := startNumbers(t, scores...)
	page := newTab(t)
	page.open(f.link())
	page.awaitText("#problems footer", "1–50 of 53")
	page.press("#next", kb.Enter)
	page.awaitRows("p50", "p51", "p52")
	page.press("[data-sort=score]", kb.Enter)
	page.awaitRows("p52", "p51", "p50")

	// The row in use overtakes another, while something is typed in it.
	const field = `[aria-label="Priority of p20"]`
	page.press(field, "7")
	const state = `JSON.stringify([document.activeElement.ariaLabel, document.activeElement.value, document.activeElement.selectionStart, scrollY > 0])`
	before := eval[string](page, state)
	f.answer("p20", "23")
	page.awaitText("#problems tr", "p20–0.23")
	if after := eval[string](page, state); after != before || !strings.Contains(after, "true") {
		t.Errorf("an update turned %s into %s", before, after)
	}
	eval[bool](page, `getSelection().selectAllChildren(document.querySelector('#problems tr:nth-child(3) td.best span')), true`)
	f.answer("p0", "1000")
	page.awaitRows("p0", "p52")
	if selected := eval[string](page, "getSelection().toString()"); selected != "0.50" {
		t.Errorf("after an update, %q is selected", selected)
	}

	page.press("#filter", "P5")
	page.awaitRows("p52", "p51", "p50", "p5")
	page.click("#problems td.name a")
	page.awaitText("h1", "p52")
	eval[bool](page, "history.back(), true")
	page.awaitRows("p52", "p51", "p50", "p5")
}

func TestAHiddenTabAsksNothing(t *testing.T) {
	t.Parallel()
	f := startNumbers(t, 1)
	page := newTab(t)
	page.open(f.link())
	page.awaitRows("p0")
	// A headless page is always visible, so it is told otherwise, and its polls are counted.
	timers := eval[[]int](page, `(async () => {
		const { refresh } = await import('./static/live.js');
		const [start, counts] = [setTimeout, []];
		for (const hidden of [true, false]) {
			let count = 0;
			Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
			window.setTimeout = (task, delay) => ((count += task === refresh), start(task, delay));
			await refresh();
			counts.push(count);
		}
		return counts;
	})()`)
	if timers[0] != 0 || timers[1] != 1 {
		t.Errorf("hidden and visible, the page planned %v polls", timers)
	}
}

func TestTroubleIsShown(t *testing.T) {
	t.Parallel()
	faulty := toygame.Tour{BeforeMove: func(file string) {
		if file == "cursed.cities" {
			panic("<b>the road is out</b>")
		}
	}}
	f := startFarmOf(t, problemfile.Catalogue{faulty})
	page := newTab(t)
	f.add(toygame.Cities("cursed", 5, 1), toygame.Cities("town", 5, 1))
	f.RefuseConfig(errors.New("farm.yaml:3: priorty: no such key"))
	f.startWorker()
	page.open(f.link())
	page.awaitText("#alerts", "priorty: no such key")
	page.awaitText("#alerts", "<b>the road is out</b>")
	page.inspect("overview-trouble")
	page.click("#alerts a[href]")
	page.awaitText("h1", "cursed")
	page.awaitText("#alerts", "the road is out")

	page.tolerate("status of 404")
	page.open(f.link() + "#/problem?name=tour/village")
	page.awaitText("#dead-end", `unknown problem "tour/village"`)
}
