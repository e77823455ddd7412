package browser

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
)

var picture = flag.Bool("picture", false, "make docs/dashboard.png again")

// exampleScores are the best of longer searches on the example mines.
var exampleScores = known.Scores{"cistern": "1353", "expedition": "3085", "geodes": "609", "quarry": "844", "thicket": "1034", "vaults": "1060"}

func TestReadmePicture(t *testing.T) {
	if !*picture {
		t.Skip("-picture makes docs/dashboard.png again")
	}
	f := startFarm(t, "strategy=auto")
	for name := range exampleScores {
		f.add(example(t, name))
	}
	f.SetKnown(exampleScores)
	page := newTab(t)
	page.do(chromedp.EmulateViewport(1280, 631))
	page.useScheme("light")
	page.open(f.link())
	f.startWorker()
	awaitJobs := func(count int) {
		page.await(fmt.Sprintf(`fetch('api/v1/overview').then((r) => r.json()).then((farm) => (window.done = farm.jobs.done)) && window.done >= %d`, count))
	}
	awaitJobs(15)
	check(t, f.ChangeWeight(t.Context(), api.WeightChange{Key: "games.lifter.replicate.lambda", Value: "3", By: "dashboard"}))
	awaitJobs(30)
	page.awaitText(".changes", "1 → 3")
	eval[bool](page, `document.getAnimations().forEach((each) => each.finish()), document.documentElement.style.scrollbarGutter = 'auto', true`)
	check(t, os.WriteFile("../../docs/dashboard.png", withPalette(t, run(page, chromedp.CaptureScreenshot())), 0o644))
}

// withPalette makes a PNG smaller, by keeping its 256 most common colours.
func withPalette(t *testing.T, screenshot []byte) []byte {
	full, err := png.Decode(bytes.NewReader(screenshot))
	check(t, err)
	counts := map[color.Color]int{}
	for y := range full.Bounds().Dy() {
		for x := range full.Bounds().Dx() {
			counts[full.At(x, y)]++
		}
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return cmp.Compare(counts[b], counts[a]) })
	small := image.NewPaletted(full.Bounds(), common[:min(len(common), 256)])
	draw.Draw(small, small.Rect, full, image.Point{}, draw.Src)
	var out bytes.Buffer
	check(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, small))
	return out.Bytes()
}
