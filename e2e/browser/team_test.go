package browser

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
)

func TestTheProblemsComeFirstByPointsToGain(t *testing.T) {
	t.Parallel()
	f := startNumbers(t, 100, 81_234_567_800, 500, 900_000_000_000, 700, 12_345)
	f.SetKnown(known.Scores{"p1": "834445678", "p2": "5.25", "p3": "8999999000", "p5": "1500"})
	for name, official := range map[string]string{"p1": "812345678", "p3": "8999999999"} {
		turn, err := f.TakeTurn(t.Context(), api.TurnRequest{Name: name, Timeout: time.Minute})
		check(t, err)
		report := api.TurnReport{Name: name, Turn: turn.ID, ContestReply: api.ContestReply{State: api.Accepted, Official: json.Number(official)}}
		_, err = f.ReportTurn(t.Context(), report)
		check(t, err)
	}
	_, err := f.Amend(t.Context(), api.SettingsChange{Match: "p1", Set: []api.KeyValue{{Key: "problem_weight", Value: "1000000"}}})
	check(t, err)
	page := newTab(t)
	page.open(f.link())
	page.awaitRows("p1", "p5", "p2", "p3", "p0", "p4")
	page.await(`[...document.querySelectorAll('td.to-gain')].map((cell) => cell.textContent).join(' ') === '26,485 0.918 0.0476 0 – –'`)
	page.awaitText(".game", "Points to gain26,486")
	page.await(`document.querySelector('main .panel').id === 'problems'`)
	page.inspect("overview-contest")
	page.await(`(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector('#problems .scroller'))`)

	f.answer("p1", "83444567799")
	page.awaitRows("p5", "p2", "p1", "p3")
	got := eval[string](page, `import('./static/format.js').then(({ points }) => [0.0312, 0.00004567, 3e-9, 1, 99.99, 999_999.9, 22_123_456, 2.5e9, 9e18].map(points).join(' '))`)
	if want := "0.0312 0.0000457 3.0e-9 1 100 1M 22.1M 2.5B 9.0e+18"; got != want {
		t.Errorf("the points are %s, want %s", got, want)
	}
}

func TestTheFeedFollowsNewBests(t *testing.T) {
	t.Parallel()
	f := startNumbers(t, 100, 200)
	f.add(games.File{Name: "<b>&.txt"})
	page := newTab(t)
	page.open(f.link())
	page.awaitText("#feed li:first-child", "first answer")
	for score := range 40 {
		f.answer("<b>&", fmt.Sprint(25*score))
	}
	page.awaitText("#feed li:first-child", "<b>&9.75")
	page.awaitText("#feed li:first-child", "import+0.25")
	page.await(`document.querySelectorAll('#feed li').length === 30`)
	page.click("#feed a")
	page.awaitText("h1", "<b>&")
}

func TestAWeightIsEditedAndTheChangeIsNamed(t *testing.T) {
	t.Parallel()
	const lambda, form = "games.lifter.replicate.lambda", ".weight:first-child "
	f := startFarm(t, "token=sesame", lambda+"=2")
	expect := func(want float64) {
		t.Helper()
		detail, err := f.Detail(t.Context(), "quarry", "")
		if err != nil || detail.Events[0].Weight != want {
			t.Errorf("got %+v, %v, want the weight %v", detail.Events, err, want)
		}
	}
	page := newTab(t)
	page.open(f.link() + "#/weights")
	page.awaitText("main", "no weights to show")
	f.add(example(t, "quarry"))
	f.answer("quarry", "A")
	page.awaitText(form, "the robot collected a lambdaDefault 1. The config says 2.")

	page.tolerate("status of 400")
	page.press(form+"input", kb.End+"x"+kb.Enter)
	page.awaitText(form+".bad", "give a number from 0 to 1000")
	// What is typed outlasts an update.
	_, err := f.Amend(t.Context(), api.SettingsChange{Set: []api.KeyValue{{Key: "games.lifter.replicate.rock", Value: "4"}}, By: "ann@laptop"})
	check(t, err)
	page.awaitText("#changes", "games.lifter.replicate.rock 0 → 4(ann@laptop)")
	page.await(`document.querySelector('.weight input').value === '2x'`)
	page.inspect("weights-refused")
	expect(2)

	page.press(form+"input", kb.End+kb.Backspace+"5"+kb.Enter)
	page.awaitText(form, "Set to 25 by dashboard.")
	expect(25)
	stopWorker := f.startWorker()
	page.click(`#pages [href="#/"]`)
	page.awaitText(".changes", lambda+" 2 → 25 (dashboard)")
	page.await(`document.querySelectorAll('.marks span').length === 2`)
	page.click("#problems td.name a")
	page.awaitText("#history td.change", lambda+" 2 → 25")
	page.awaitText("#events", "of 100")
	stopWorker()
	page.press(".plot", strings.Repeat(kb.ArrowLeft, 70)+kb.ArrowRight)
	page.awaitText(".readout", "rock 0 → 4 (ann@laptop)")
	page.inspect("problem-changes")

	page.click("#events a")
	page.click(form + ".reset")
	page.awaitText("#changes tr:first-child", lambda+" 25 → 2")
	page.await(`document.querySelector('.weight input').value === '2' && document.querySelector('.reset').disabled`)
	expect(2)
	page.inspect("weights")
}
