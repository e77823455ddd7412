package browser

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// addCanvas adds a problem with some answers, each of which is the content of its picture.
func (f *testFarm) addCanvas(name string, answers ...string) {
	f.tb.Helper()
	f.add(games.File{Name: name + ".canvas", Data: []byte("any")})
	for _, answer := range answers {
		f.answer(name, answer)
	}
}

// disc is an answer. Those with longer names of colours score more.
func disc(colour string) string {
	return fmt.Sprintf(`<circle cx="50" cy="50" r="45" style="fill: %s"/>`, colour)
}

const red, blue, yellow = "255,0,0,255", "0,0,255,255", "255,255,0,255"

// awaitColour waits until the middle of an image has a colour.
func (t *tab) awaitColour(selector, rgba string) {
	t.tb.Helper()
	t.await(fmt.Sprintf(`[document.querySelector(%s)].some((image) => {
		if (!image?.checkVisibility()) return false;
		const canvas = document.createElement('canvas').getContext('2d');
		canvas.drawImage(image, 0, 0, 20, 20);
		return canvas.getImageData(10, 10, 1, 1).data.join() === %s;
	})`, quoted(selector), quoted(rgba)))
}

func TestThumbnailsAreDrawnOnlyForRowsOnTheScreen(t *testing.T) {
	t.Parallel()
	var renders atomic.Int32
	f := startFarmOf(t, problemfile.Catalogue{toygame.Canvas{BeforeRender: func(context.Context, string) { renders.Add(1) }}})
	for i := range 60 {
		f.addCanvas(fmt.Sprintf("p%02d", i), disc("red"))
	}
	page := newTab(t)
	page.open(f.link())
	page.awaitColour("#problems tr:first-child img", red)
	page.await(`[...document.querySelectorAll('.thumbnail')].every((e) => e.firstChild || e.getBoundingClientRect().top >= innerHeight)`)
	if shown := eval[int32](page, `document.querySelectorAll('.thumbnail img').length`); shown > 20 || renders.Load() > shown+1 {
		t.Errorf("%d thumbnails are shown, and %d were drawn", shown, renders.Load())
	}
	f.answer("p00", disc("blue"))
	page.awaitColour("#problems tr:first-child img", blue)
	eval[bool](page, `document.querySelector('#problems tbody tr:last-child').scrollIntoView(), true`)
	page.awaitColour("#problems tr:last-child img", red)
}

func TestTwoAnswersAreShownSideBySide(t *testing.T) {
	t.Parallel()
	f := startFarmOf(t, problemfile.Catalogue{toygame.Canvas{}, toygame.Tour{}})
	f.addCanvas("a & b", disc("red"), disc("blue"))
	f.addCanvas("broken", "fail")
	f.addCanvas("unsolved")
	f.add(toygame.Cities("town", 2, 1))
	f.answer("town", "1 0")
	page := newTab(t)
	page.tolerate("status of 500")
	page.open(f.link())
	page.awaitColour(".thumbnail img", blue)
	page.awaitText(".thumbnail", "!")
	page.inspect("thumbnails")

	const left, right = "#pictures .side:first-child ", "#pictures .side:last-child "
	page.click(".thumbnail img")
	page.awaitColour(left+"img", blue)
	page.awaitColour(right+"img", red)
	page.inspect("pictures")
	page.awaitText(right+"select", "Earlier best: 50, by import")
	f.answer("a & b", disc("yellow"))
	page.awaitColour(left+"img", yellow)
	page.awaitColour(right+"img", red)
	eval[bool](page, `((menu) => (menu.selectedIndex = 1, menu.dispatchEvent(new Event('change'))))(document.querySelector('`+right+`select'))`)
	page.awaitColour(right+"img", blue)

	page.open(f.url + "#/problem?name=broken")
	page.awaitText("#pictures", "the answer cannot be drawn: out of <b>ink</b>")
	page.inspect("picture-failed")
	page.open(f.url + "#/problem?name=town")
	page.awaitText("#history", "import")
	page.await(`document.querySelector('#pictures').hidden`)
}

func TestNoScriptInAPictureRuns(t *testing.T) {
	t.Parallel()
	f := startFarmOf(t, problemfile.Catalogue{toygame.Canvas{}})
	f.addCanvas("a", disc("red")+`<script>document.querySelector('circle').style.fill = 'blue'</script>`)
	page := newTab(t)
	page.open(f.link() + "#/problem?name=a")
	page.awaitColour("#pictures img", red)

	page.tolerate("sandbox", "favicon", "status of 40")
	page.open(eval[string](page, `document.querySelector('#pictures a').href`))
	if got := eval[string](page, `[origin, getComputedStyle(document.querySelector('circle')).fill].join()`); got != "null,rgb(255, 0, 0)" {
		t.Errorf("opened by itself, the picture's origin and colour are %s", got)
	}
}
