package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// BenchmarkReplay reports the time between paintings, which is 16.7 ms at best,
// and how many of them showed a frame other than the one due.
func BenchmarkReplay(b *testing.B) {
	const (
		play  = `if (i === 0) document.querySelector('.replay-toggle').click();`
		scrub = `bar.value = bar.max * Math.abs(Math.sin(i / 40)); bar.dispatchEvent(new Event('input'));`
	)
	for _, size := range [][3]int{{200, 150, 10_000}, {1000, 1000, 100_000}} {
		mine, route := gallery(size[0], size[1], size[2])
		for _, test := range []struct {
			name, act string
			zooms     int
		}{{"play", play, 0}, {"follow", play, 5}, {"scrub", scrub, 0}} {
			b.Run(fmt.Sprintf("%dx%d/%s", size[0], size[1], test.name), func(b *testing.B) {
				v := newViewer(b, mine, route)
				v.do(chromedp.EmulateViewport(1440, 900))
				var all paintings
				for b.Loop() {
					v.start()
					v.keys(strings.Repeat("+", test.zooms))
					these := timePaintings(v, test.act)
					all.Gaps = append(all.Gaps, these.Gaps...)
					all.Late += these.Late
				}
				slices.Sort(all.Gaps)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(all.Gaps[len(all.Gaps)/2], "median-ms")
				b.ReportMetric(all.Gaps[len(all.Gaps)*99/100], "p99-ms")
				b.ReportMetric(100*float64(all.Late)/float64(len(all.Gaps)), "%late")
			})
		}
	}
}

type paintings struct {
	Gaps []float64
	Late int
}

// timePaintings runs a statement before each painting of the next four seconds.
func timePaintings(v viewer, act string) paintings {
	return eval[paintings](v.tab, `(async () => {
		const [bar, stage] = ['.replay-scrub', '.replay-stage'].map((name) => document.querySelector(name));
		const result = {Gaps: [], Late: 0}, began = await new Promise(requestAnimationFrame);
		for (let i = 0, before = began; before < began + 4000; i++) {
			`+act+`
			const now = await new Promise(requestAnimationFrame);
			result.Gaps.push(now - before);
			result.Late += stage.ariaBusy === 'true';
			before = now;
		}
		return result;
	})()`)
}
