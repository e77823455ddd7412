package browser

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

// robot passes the pixels of the robot's ground.
const robot = "=== 0xe0483e"

func TestAReplayStepsScrubsAndPlays(t *testing.T) {
	mine, route := gallery(60, 40, 2000)
	v := newViewer(t, mine, route)
	v.start()
	v.expectFrame(0)
	for _, step := range []struct {
		keys string
		want int
	}{
		{kb.ArrowLeft + kb.ArrowRight + kb.ArrowRight, 2},
		{strings.Repeat(kb.PageDown, 6), 602},
		{kb.PageUp + kb.ArrowLeft, 501},
		{kb.End + kb.ArrowRight, 2000},
		{kb.Home, 0},
	} {
		v.keys(step.keys)
		v.expectFrame(step.want)
	}
	v.keys(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift))
	v.click(".replay-forward")
	v.expectFrame(101)

	v.drag(".replay-scrub", 0.9, 0.25)
	scrubbed := eval[int](v.tab, `document.querySelector('.replay-scrub').valueAsNumber`)
	if scrubbed < 450 || scrubbed > 550 {
		t.Errorf("a quarter of the way is frame %d", scrubbed)
	}
	v.expectFrame(scrubbed)

	v.keys(" ")
	v.await(fmt.Sprint(shownFrame, " > ", scrubbed))
	v.click(".replay-toggle")
	v.painted()
	v.expectFrame(eval[int](v.tab, shownFrame))

	v.keys(strings.Repeat(kb.ArrowUp, 12) + " ")
	v.expectFrame(2000)
	best, err := v.farm.Submission(t.Context(), v.name)
	check(t, err)
	if got := v.text(".replay-facts dd"); got != v.grouped(best.Problem.Score.String()) {
		t.Errorf("the replay ends at %s, but the judge gave %s", got, best.Problem.Score)
	}
}

func TestAReplayZoomsPansAndFollows(t *testing.T) {
	mine, route := gallery(60, 40, 600)
	v := newViewer(t, mine, route)
	v.do(chromedp.EmulateViewport(1000, 700, chromedp.EmulateScale(2)))
	v.start()
	stage := v.boxOf(".replay-cells")
	if width := onPixels[float64](v, ".replay-cells", "return width"); width != 2*stage.Width {
		t.Errorf("the canvas has %g pixels for %g of the page's", width, stage.Width)
	}
	v.expectFrame(0)
	small := v.extent(".replay-cells", robot)

	v.keys("++++" + kb.PageDown + kb.PageDown + kb.PageDown)
	v.awaitFrame(30)
	followed := v.extent(".replay-cells", robot)
	if followed.Width < 4*small.Width || followed.Width != followed.Height {
		t.Fatalf("the robot was %+v, and zoomed in is %+v", small, followed)
	}
	v.drag(".replay-stage", 0.5, 0.25)
	if dragged := v.extent(".replay-cells", robot); math.Abs(followed.X-dragged.X-stage.Width/2) > 2 {
		t.Errorf("a drag by a quarter of %+v moved the robot from %+v to %+v", stage, followed, dragged)
	}
	v.keys(kb.End)
	v.awaitFrame(600)
	if lost := v.extent(".replay-cells", robot); lost.Width != 0 {
		t.Errorf("the view followed the robot to %+v after a drag", lost)
	}
	v.keys("f")
	found := v.extent(".replay-cells", robot)
	x, y := found.at(0.5, 0.5)
	x = stage.X + x/2
	y = stage.Y + y/2
	v.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	v.awaitText(".replay-pointed", "robot")

	v.do(chromedp.MouseEvent(chromedp.MouseWheel, x, y, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -100 }))
	v.painted()
	if closer := v.extent(".replay-cells", robot); closer.Width <= found.Width || v.text(".replay-pointed") != "robot" {
		t.Errorf("the wheel took the robot from %+v to %+v", found, closer)
	}
	v.keys("0")
	v.expectFrame(600)
}

func TestAReplayOfHexagonsAndShapesOnAPhone(t *testing.T) {
	v := newViewer(t, toygame.Comb("<img src=x>", 4, 4), "fffcsssxfffcsss")
	v.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	v.start()
	v.expectFrame(0)
	stage := v.boxOf(".replay-cells")
	board := v.extent(".replay-cells", ">= 0")
	touch := func(kind input.DispatchTouchEventType, places ...[2]float64) {
		fingers := []*input.TouchPoint{}
		for i, place := range places {
			x, y := board.at(place[0], place[1])
			fingers = append(fingers, &input.TouchPoint{X: stage.X + x/3, Y: stage.Y + y/3, ID: new(float64(i))})
		}
		v.do(devtools(input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers}))
		v.painted()
	}
	// This is cell 3, 1, where only a shifted row reaches.
	touch(input.DispatchTouchEventTypeTouchStart, [2]float64{0.95, 0.38})
	touch(input.DispatchTouchEventTypeTouchEnd)
	v.awaitText(".replay-pointed", "capped")

	v.keys(strings.Repeat(kb.ArrowRight, 4))
	v.expectFrame(4)
	bee := v.extent(".replay-overlay", "=== 0xd02020")
	x, y := bee.at(0.5, 0.5)
	if wantX, wantY := board.at(4/4.5, 5.0/13); math.Hypot(x-wantX, y-wantY) > 5 {
		t.Errorf("the bee is at %g, %g, want %g, %g", x, y, wantX, wantY)
	}
	touch(input.DispatchTouchEventTypeTouchStart, [2]float64{0.4, 0.4}, [2]float64{0.6, 0.4})
	touch(input.DispatchTouchEventTypeTouchMove, [2]float64{0.35, 0.4}, [2]float64{0.65, 0.4})
	touch(input.DispatchTouchEventTypeTouchEnd)
	if pinched := v.extent(".replay-overlay", "=== 0xd02020"); math.Abs(pinched.Height/bee.Height-1.5) > 0.1 {
		t.Errorf("a pinch took the bee from %+v to %+v", bee, pinched)
	}

	v.keys("0" + kb.End)
	v.expectFrame(len(v.inputs))
	if eval[bool](v.tab, `document.documentElement.scrollWidth > 390 || !!document.querySelector('main :is(img, b, i)')`) {
		t.Error("the page is wider than the phone, or text became markup")
	}
}

func TestAHugeReplayFetchesLittle(t *testing.T) {
	mine, route := gallery(1000, 1000, 100_000)
	v := newViewer(t, mine, route)
	v.start()
	eval[bool](v.tab, `Object.assign(document.querySelector('.replay-scrub'), {value: 98_500}).dispatchEvent(new Event('input'))`)
	v.keys(kb.ArrowLeft + strings.Repeat("+", 9))
	v.awaitFrame(98_499)
	if found := v.extent(".replay-cells", robot); found.Width < 7 {
		t.Errorf("the robot is %+v", found)
	}
	v.keys(strings.Repeat(kb.ArrowUp, 3) + " ")
	v.awaitFrame(100_000)
	v.awaitText(".replay-about", "Final score "+v.text(".replay-facts dd"))
	// Every frame of those that were played would take 46 requests.
	if asked := eval[int](v.tab, `performance.getEntriesByType('resource').filter((r) => r.name.includes('/frames')).length`); asked > 25 {
		t.Errorf("it asked for frames %d times", asked)
	}
	kept := eval[[]bool](v.tab, `(async () => {
		const [{fetchFilm}, {FrameCache}] = await Promise.all([import('./static/replay-film.js'), import('./static/replay-cache.js')]);
		const {signal} = new AbortController(), cache = new FrameCache(await fetchFilm({name: 'gallery'}, signal), signal, 4 << 20);
		for (let n = 99_996; n < 100_000; n++) await cache.fetch(n, 1000);
		return [cache.holds(99_996), cache.holds(99_999)];
	})()`)
	if kept[0] || !kept[1] {
		t.Errorf("of four large chunks, whether the first and the last are kept: %v", kept)
	}
}

func TestAReplayOfShapesAlone(t *testing.T) {
	v := viewer{tab: newTab(t), farm: startFarmOf(t, problemfile.Catalogue{toygame.Hive{OnlyShapes: true}})}
	v.farm.add(toygame.Comb("comb", 3, 3))
	v.farm.answer("comb", "fc")
	v.visit("comb", "")
	v.awaitFrame(2)
	bee := v.extent(".replay-overlay", "=== 0xd02020")
	board := v.extent(".replay-cells", ">= 0")
	v.keys("+")
	if closer := v.extent(".replay-overlay", "=== 0xd02020"); math.Abs(bee.Width-0.7*board.Width/3.5) > 3 || closer.Width < 1.4*bee.Width {
		t.Errorf("on the board %+v the bee is %+v, and zoomed in %+v", board, bee, closer)
	}
	// A shape is as large as it says, so a square meets a box of its size.
	if inked := eval[int](v.tab, `import('./static/replay-figures.js').then(({drawFigure, penOf}) => {
		const pen = penOf(document.createElement('canvas'));
		drawFigure(pen, 'square', [60, 60], 100, '#000000', '');
		return pen.getImageData(0, 0, 120, 120).data.filter((value) => value === 255).length;
	})`); inked != 100*100 {
		t.Errorf("a square of 100 by 100 covers %d pixels", inked)
	}
}

func hashOfAnswer(answer string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(answer))) }

func TestAReplaySaysWhatIsWrong(t *testing.T) {
	const faulty = "ffxfff"
	v := newViewer(t, toygame.Comb("comb", 3, 2), faulty)
	v.tolerate("404")
	v.visit(v.name, "")
	v.awaitText(".replay-notice", "no answer yet")

	v.farm.add(toygame.Cities("town", 2, 1))
	v.farm.answer("town", "1 0")
	v.visit("tour/town", "")
	v.awaitText(".replay-notice", "has no pictures")

	v.farm.answer(v.name, "ffcsse")
	v.visit(v.name, hashOfAnswer("never kept"))
	v.awaitText(".replay-notice", "no longer keeps")
	v.preferMotion("no-preference")
	v.click(".replay-notice button")
	v.awaitText(".replay-banner", "The comb is <i>full</i>")

	best, err := v.farm.Answer(t.Context(), v.name, "", "")
	check(t, err)
	_, err = v.farm.Claim(t.Context(), wire.Claim{
		Problem: wire.Ref{Game: "hive", Name: "comb", Revision: best.Revision}, Answer: []byte(faulty), Score: math.MaxInt64,
	})
	check(t, err)
	v.visit(v.name, hashOfAnswer(faulty))
	v.awaitText(".replay-banner", "flight 5, 'f', does not end in the comb")
	v.expectFrame(4)
}

func TestAReplayOutlastsANewBestAndARestart(t *testing.T) {
	v := newViewer(t, toygame.Comb("comb", 8, 6), strings.Repeat("fs", 100_000))
	v.tolerate("ERR_CONNECTION", "ERR_EMPTY_RESPONSE")
	v.start()
	v.farm.answer(v.name, "fffff")
	v.farm.stop()
	v.keys(kb.End)
	v.awaitText(".replay-notice", "The farm does not answer")
	v.farm.start()
	v.click(".replay-notice button")
	v.expectFrame(200_000)
}

func TestALambdaIsHardToMiss(t *testing.T) {
	v := newViewer(t, games.File{Name: "one.map", Data: []byte("#####\n#R \\L\n#####\n")}, "RRR")
	v.start()
	gold := onPixels[float64](v, ".replay-cells", `let count = 0;
		for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) count += colourAt(x, y) === 0xffc93c;
		return count;`)
	cell := v.extent(".replay-cells", robot)
	if share := gold / (cell.Width * cell.Height); share < 0.13 {
		t.Errorf("a lambda covers %.2f of its cell", share)
	}
}
