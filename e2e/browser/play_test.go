package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/galaxy"
	"github.com/evofarm/evofarm/internal/cli"
	"github.com/evofarm/evofarm/internal/testenv"
)

var (
	gameLine  = regexp.MustCompile(`the game is at (\S+)\n`)
	fireflies = filepath.Join("..", "..", "examples", "galaxy", "fireflies.txt")
)

// An announcer passes on the address in a command's standard error.
type announcer chan string

func (a announcer) Write(text []byte) (int, error) {
	if match := gameLine.FindSubmatch(text); match != nil {
		a <- string(match[1])
	}
	return len(text), nil
}

// startPlay returns the link to the game, and a function that interrupts it and returns its output.
func startPlay(t *testing.T, environment []string, args ...string) (url string, quit func() string) {
	var stdout strings.Builder
	address := make(announcer, 1)
	process := cli.Process{Args: append([]string{"play"}, args...), Environment: environment, Stdout: &stdout, Stderr: address}
	stop := background(t, func(ctx context.Context) error {
		defer close(address)
		if code := cli.Run(ctx, process, galaxy.New()); code != 0 {
			return fmt.Errorf("play exited with %d", code)
		}
		return nil
	})
	return <-address, func() string {
		stop()
		return stdout.String()
	}
}

// fact is an expression for the value of a fact on the page.
func fact(label string) string {
	return fmt.Sprintf(`[...document.querySelectorAll('dt')].find((dt) => dt.textContent === %s)?.nextSibling.textContent`, quoted(label))
}

func (t *tab) awaitFact(label, value string) {
	t.tb.Helper()
	t.await(fact(label) + " === " + quoted(value))
}

// lit is an expression for the box, in the window, around the canvas's pixels that pass a test of r, g and b.
func lit(test string) string {
	return `new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))).then(() => {
		const canvas = document.getElementById('board'), { width, height } = canvas, { left, top } = canvas.getBoundingClientRect();
		const copy = new OffscreenCanvas(width, height).getContext('2d');
		copy.drawImage(canvas, 0, 0);
		const pixels = copy.getImageData(0, 0, width, height).data, box = [width, height, 0, 0];
		for (let i = 0; i < width * height; i++) {
			const r = pixels[4 * i], g = pixels[4 * i + 1], b = pixels[4 * i + 2], x = i % width, y = (i - x) / width;
			if (pixels[4 * i + 3] === 255 && ` + test + `) box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), Math.max(box[3], y + 1));
		}
		return box.map((length, i) => length / devicePixelRatio + (i % 2 ? top : left));
	})`
}

const white = "r === 255 && g === 255 && b === 255"

// clickOn clicks a program's point. It finds that on the canvas, given the corners of all that is drawn.
func (t *tab) clickOn(x, y float64, drawn [4]float64) {
	t.tb.Helper()
	box := eval[[4]float64](t, lit("true"))
	size := (box[2] - box[0]) / (drawn[2] - drawn[0] + 1)
	t.do(chromedp.MouseClickXY(box[0]+(x-drawn[0]+0.5)*size, box[1]+(y-drawn[1]+0.5)*size))
}

func TestClicksLeadThroughTheBootToTheMap(t *testing.T) {
	t.Parallel()
	golden, err := os.ReadFile(testenv.Shared(t, "games", "galaxy", "golden.jsonl"))
	check(t, err)
	page := newTab(t)
	url, quit := startPlay(t, nil, testenv.Shared(t, "games", "galaxy", "galaxy.txt"))
	page.open(url)
	page.awaitFact("clicks", "0")
	var clicks string
	drawn := [4]float64{-8, -3, 3, 3}
	for i, line := range strings.Split(string(golden), "\n")[:16] {
		var step struct {
			Event  struct{ Pair [2]float64 }
			Images []struct{ Box *[4]float64 }
		}
		check(t, json.Unmarshal([]byte(line), &step))
		x, y := step.Event.Pair[0], step.Event.Pair[1]
		page.clickOn(x, y, drawn)
		page.awaitFact("clicks", fmt.Sprint(i+1))
		clicks += fmt.Sprintln(x, y)
		drawn = [4]float64{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
		for _, image := range step.Images {
			if box := image.Box; box != nil {
				drawn = [4]float64{min(drawn[0], box[0]), min(drawn[1], box[1]), max(drawn[2], box[2]), max(drawn[3], box[3])}
			}
		}
	}
	page.awaitFact("state", "[2,[1,-1],0,[]]")
	page.inspect("play-map")
	page.close()
	if answer := quit(); answer != clicks {
		t.Errorf("the answer is %q, not %q", answer, clicks)
	}
}

func TestZoomUndoSaveAndResume(t *testing.T) {
	t.Parallel()
	page := newTab(t)
	link, quit := startPlay(t, []string{"EVOFARM_TOKEN=sesame"}, fireflies, "--listen", anyPort)
	url, _, _ := strings.Cut(link, "/signin")
	page.open(url)
	page.awaitText("h1", "Sign in")
	page.open(url + "#token=sesame")
	page.awaitFact("clicks", "0")
	catch := func(state string) (size float64) {
		t.Helper()
		box := eval[[4]float64](page, lit(white))
		page.do(chromedp.MouseClickXY((box[0]+box[2])/2, (box[1]+box[3])/2))
		page.awaitFact("state", state)
		return box[2] - box[0]
	}
	fitted := catch("[1,[1],0,[]]")
	page.click("#zoom-in")
	if zoomed := catch("[1,[2],0,[]]"); zoomed < 1.3*fitted {
		t.Errorf("a point grew from %v pixels to only %v", fitted, zoomed)
	}
	saved := page.download("#save")
	if saved.Name != "fireflies.clicks" || string(saved.Data) != "-6 -3\n-1 4\n" {
		t.Errorf("it saved %s with %q", saved.Name, saved.Data)
	}
	catch("[1,[3],0,[]]")
	for _, step := range [][2]string{{"#undo", "2"}, {"#undo", "1"}, {"#redo", "2"}, {"#undo", "1"}} {
		page.click(step[0])
		page.awaitFact("clicks", step[1])
	}
	page.open(url)
	page.awaitFact("clicks", "1")

	page.tolerate("status of 422")
	page.upload("#answer", games.File{Name: "bad.clicks", Data: []byte("0 0\n<b>")})
	page.awaitText("#outage", `line 2: a click is x and y, whole numbers from -32768 to 32767, not "<b>"`)
	page.upload("#answer", saved)
	page.awaitFact("state", "[1,[2],0,[]]")
	page.close()
	if best := quit(); best != "-6 -3\n-1 4\n4 0\n" {
		t.Errorf("the best answer is %q", best)
	}
}

func TestAGamesPageHasTheFarmsGuards(t *testing.T) {
	t.Parallel()
	from := filepath.Join(t.TempDir(), "one.clicks")
	check(t, os.WriteFile(from, []byte("-6 -3"), 0o644))
	link, quit := startPlay(t, []string{"EVOFARM_TOKEN=sesame"}, fireflies, "--from", from)
	url, _, _ := strings.Cut(link, "/signin")
	for _, c := range []struct {
		route, token, host, origin string
		status                     int
	}{
		{route: "step?by=-1", status: http.StatusUnauthorized},
		{route: "step?by=-1", host: "stranger.example", status: http.StatusForbidden},
		{route: "step?by=-1", token: "sesame", origin: "http://stranger.example", status: http.StatusForbidden},
		{route: "click?serial=1&x=NaN&y=0", token: "sesame", status: http.StatusBadRequest},
		{route: "step?by=-999", token: "sesame", status: http.StatusOK},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/api/v1/play/"+c.route, nil)
		check(t, err)
		request.Host = c.host
		request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Origin": {c.origin}}
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != c.status {
			t.Errorf("%+v gets %s", c, response.Status)
		}
	}
	if best := quit(); best != "-6 -3\n" {
		t.Errorf("the best answer is %q", best)
	}

	link, _ = startPlay(t, nil, fireflies)
	url, _, _ = strings.Cut(link, "/signin")
	response, err := http.Get(url + "/api/v1/play")
	check(t, err)
	check(t, response.Body.Close())
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("when no token is given, a stranger gets %s", response.Status)
	}
}
