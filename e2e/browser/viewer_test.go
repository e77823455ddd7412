package browser

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

var viewedGames = problemfile.Catalogue{lifter.New(), toygame.Hive{}, toygame.Tour{}}

// A viewer is a tab on the replay of one answer, which it can also draw for itself.
type viewer struct {
	*tab
	farm    *testFarm
	name    string
	game    games.Game
	problem games.Visible
	inputs  []games.Input
}

// newViewer has its farm keep the answer, if that is valid, but opens no page.
func newViewer(tb testing.TB, file games.File, answer string) viewer {
	tb.Helper()
	game, err := viewedGames.Identify(file, "")
	check(tb, err)
	problem, err := game.Load(tb.Context(), games.Source{File: file})
	check(tb, err)
	v := viewer{farm: startFarmOf(tb, viewedGames), game: game, problem: problem.(games.Visible)}
	v.tab, v.name = newTab(tb), game.Info().Name+"/"+problemfile.ProblemName(file.Name)
	v.inputs, err = v.problem.Inputs([]byte(answer))
	check(tb, err)
	v.farm.add(file)
	if _, invalid := problem.Judge(tb.Context(), []byte(answer)); invalid == nil {
		v.farm.answer(v.name, answer)
	}
	// The viewer then waits to be played.
	v.preferMotion("reduce")
	return v
}

func devtools[Params, Result any](command cdp.Command[Params, Result], params Params) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, command, params)
		return err
	})
}

func (v viewer) preferMotion(value string) {
	v.do(devtools(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: value}}}))
}

func (v viewer) visit(name, hash string) {
	v.tb.Helper()
	v.open(v.farm.link() + "#/replay?" + url.Values{"name": {name}, "hash": {hash}}.Encode())
}

func (v viewer) start() {
	v.tb.Helper()
	v.visit(v.name, "")
	v.awaitFrame(0)
}

func (v viewer) keys(keys string, options ...chromedp.KeyOption) {
	v.tb.Helper()
	v.do(chromedp.KeyEvent(keys, options...))
	v.painted()
}

// painted waits until what has been asked of the page is on its canvases.
func (v viewer) painted() {
	eval[bool](v.tab, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

const shownFrame = `parseInt(document.querySelector('.replay-position')?.textContent.replaceAll(',', ''))`

func (v viewer) awaitFrame(n int) {
	v.tb.Helper()
	v.await(fmt.Sprintf(`%s === %d && document.querySelector('.replay-stage').ariaBusy === 'false'`, shownFrame, n))
	v.painted()
}

func (v viewer) text(selector string) string {
	return eval[string](v.tab, fmt.Sprintf(`document.querySelector(%s).textContent`, quoted(selector)))
}

// grouped is a score as the other pages write it.
func (v viewer) grouped(score string) string {
	return eval[string](v.tab, fmt.Sprintf(`import('./static/scores.js').then(({grouped}) => grouped(%s))`, quoted(score)))
}

// A box is in the pixels of a canvas, or in those of the page.
type box struct{ X, Y, Width, Height float64 }

func (b box) at(across, down float64) (x, y float64) {
	return b.X + across*b.Width, b.Y + down*b.Height
}

func (v viewer) boxOf(selector string) box {
	return eval[box](v.tab, fmt.Sprintf(`(({x, y, width, height}) => ({X: x, Y: y, Width: width, Height: height}))(
		document.querySelector(%s).getBoundingClientRect())`, quoted(selector)))
}

// onPixels evaluates a function's body, which is given width, height and colourAt(x, y).
// It reads a copy, as the browser complains of many reads from one canvas.
func onPixels[Result any](v viewer, canvas, body string) Result {
	v.tb.Helper()
	return eval[Result](v.tab, fmt.Sprintf(`(() => {
		const canvas = document.querySelector(%s), {width, height} = canvas;
		const copy = new OffscreenCanvas(width, height).getContext('2d');
		copy.drawImage(canvas, 0, 0);
		const pixels = new DataView(copy.getImageData(0, 0, width, height).data.buffer);
		const colourAt = (x, y) => {
			const rgba = pixels.getUint32(4 * (Math.floor(y) * width + Math.floor(x)));
			return (rgba & 255) < 128 ? -1 : rgba >>> 8;
		};
		%s
	})()`, quoted(canvas), body))
}

// extent is the box around the pixels whose colour passes a test, such as ">= 0".
func (v viewer) extent(canvas, test string) box {
	v.tb.Helper()
	return onPixels[box](v, canvas, `let [left, top, right, bottom] = [width, height, 0, 0];
		for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) if (colourAt(x, y) `+test+`) {
			left = Math.min(left, x), top = Math.min(top, y), right = Math.max(right, x + 1), bottom = y + 1;
		}
		return {X: left, Y: top, Width: Math.max(0, right - left), Height: Math.max(0, bottom - top)};`)
}

// expectFrame waits for frame n, and compares the page with the game's own
// drawing of it. The whole board must be in sight.
func (v viewer) expectFrame(n int) {
	v.tb.Helper()
	v.awaitFrame(n)
	scene := v.problem.NewScene()
	legend := v.problem.Legend()
	for _, input := range v.inputs[:n] {
		check(v.tb, scene.Play(input))
	}
	var frame games.Frame
	scene.Draw(&frame)
	score, _ := scene.Score()
	facts := "score" + v.grouped(v.game.Info().FormatScore(score))
	for _, fact := range frame.Facts {
		facts += fact.Label + fact.Value
	}
	if got := v.text(".replay-facts"); got != facts {
		v.tb.Errorf("frame %d says %q, want %q", n, got, facts)
	}

	// Each cell is sampled where no figure reaches: a square's corner, or near a hexagon's side.
	board := v.extent(".replay-cells", ">= 0")
	place := fmt.Sprintf("%g + x * %g, %g + y * %[2]g", board.X, board.Width/float64(legend.Width), board.Y)
	if legend.Hexagonal {
		width := board.Width / (float64(legend.Width) + 0.5)
		pitch := board.Height / (float64(legend.Height) + 1.0/3)
		place = fmt.Sprintf("%g + (x + y %% 2 / 2 + 0.1) * %g, %g + (y + 2 / 3) * %g", board.X, width, board.Y, pitch)
	}
	grounds := onPixels[[]int](v, ".replay-cells", fmt.Sprintf(`return Array.from({length: %d}, (_, i) => {
		const x = i %% %d, y = Math.floor(i / %[2]d);
		return colourAt(%s);
	});`, len(frame.Cells), legend.Width, place))
	for i, cell := range frame.Cells {
		// The smallest cells have no room for a figure, and blend it in.
		look := legend.Looks[cell]
		blended := board.Width < 7*float64(legend.Width)
		if grounds[i] != int(look.Ground) && (look.Figure == games.Blank || !blended) {
			v.tb.Fatalf("frame %d, cell %d, %d: the colour is %06x, want %+v", n, i%legend.Width, i/legend.Width, grounds[i], look)
		}
	}
}

// drag moves the mouse across an element, between two shares of its width.
func (v viewer) drag(selector string, from, to float64) {
	v.tb.Helper()
	within := v.boxOf(selector)
	mouse := func(kind input.DispatchMouseEventType, across float64) chromedp.Action[chromedp.Void] {
		x, y := within.at(across, 0.5)
		return chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft, func(p *input.DispatchMouseEventParams) { p.Buttons, p.ClickCount = 1, 1 })
	}
	v.do(mouse(chromedp.MousePressed, from), mouse(chromedp.MouseMoved, (from+to)/2), mouse(chromedp.MouseMoved, to), mouse(chromedp.MouseReleased, to))
	v.painted()
}

// gallery makes a mine with a route of so many moves, which digs to and fro
// along every third row while rocks fall behind it.
func gallery(width, height, moves int) (games.File, string) {
	random := rand.New(rand.NewPCG(3, 0))
	rows := make([][]byte, height)
	for y := range rows {
		rows[y] = bytes.Repeat([]byte("#"), width)
		palette := []string{`...**\#`, `.....\`, `....##`}[y%3]
		for x := 1; x < width-1 && 0 < y && y < height-1; x++ {
			rows[y][x] = '.'
			if 2 < x && x < width-3 {
				rows[y][x] = palette[random.IntN(len(palette))]
			}
		}
	}
	rows[1][1], rows[0][width-2] = 'R', 'L'
	there := strings.Repeat("R", width-3)
	back := strings.Repeat("L", width-3)
	route := strings.Repeat(there+"DDD"+back+"DDD", height/6) + strings.Repeat("W", moves)
	return games.File{Name: "gallery.map", Data: bytes.Join(rows, []byte("\n"))}, route[:moves]
}
