package browser

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// download clicks, and returns the file that the browser saves.
func (t *tab) download(selector string) games.File {
	t.tb.Helper()
	folder := t.tb.TempDir()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	behaviour := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true)}
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, behaviour)
	check(t.tb, err)
	events := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	t.click(selector)
	for progress, err := range events {
		check(t.tb, err)
		if progress.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	saved, err := os.ReadDir(folder)
	if err != nil || len(saved) != 1 {
		t.tb.Fatalf("the browser saved %v, %v", saved, err)
	}
	data, err := os.ReadFile(filepath.Join(folder, saved[0].Name()))
	check(t.tb, err)
	return games.File{Name: saved[0].Name(), Data: data}
}

func (t *tab) upload(selector string, files ...games.File) {
	t.tb.Helper()
	folder := t.tb.TempDir()
	var paths []string
	for _, file := range files {
		paths = append(paths, filepath.Join(folder, file.Name))
		check(t.tb, os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o644))
	}
	t.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

const tinyMine = "######\n#R\\ L#\n######\n"

func TestAHostileNameGoesUpIsShownAsTextAndComesDown(t *testing.T) {
	t.Parallel()
	const name = "<img src=x onerror=alert(1)>"
	f := startFarm(t, "token=sesame")
	page := newTab(t)
	page.open(f.url + "#token=sesame")
	page.upload("#actions input", games.File{Name: name + ".map", Data: []byte(tinyMine)}, games.File{Name: name + ".route", Data: []byte("RRR")})
	page.awaitText("#notices", "2 files taken")
	page.awaitText("#notices", name+".route"+"scores 72 on "+name+": new best")
	page.awaitRows(name)
	page.click("#problems td.name a")
	page.awaitText("h1", name)
	page.awaitText("#history", "import")
	if images := eval[int](page, "document.querySelectorAll('img:not(.brand img)').length"); images > 0 {
		t.Errorf("the name became %d images", images)
	}
	page.click("#notices button")

	want, err := f.Submission(t.Context(), name)
	check(t, err)
	for _, link := range []string{"#download", "#history a[download]"} {
		if got := page.download(link); !bytes.Equal(got.Data, want.Data) || filepath.Ext(got.Name) != ".route" {
			t.Errorf("%s gave %s with %q", link, got.Name, got.Data)
		}
	}
	saved := page.download("#download-all")
	archive, err := zip.NewReader(bytes.NewReader(saved.Data), int64(len(saved.Data)))
	check(t, err)
	answer, err := archive.Open("_img src=x onerror=alert(1)_.route")
	check(t, err)
	if data, _ := io.ReadAll(answer); saved.Name != "bests.zip" || len(archive.File) != 1 || !bytes.Equal(data, want.Data) {
		t.Errorf("%s has %d files, and the answer %q", saved.Name, len(archive.File), data)
	}
}

func TestEachDroppedFileGetsItsResult(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	page := newTab(t)
	page.tolerate("status of 4")
	page.open(f.link())
	page.click("#download-all")
	page.awaitText("#notices", "no answer yet")
	eval[bool](page, `{
		const dataTransfer = new DataTransfer();
		const files = {'tiny.route': 'RRR', 'tiny.map': `+quoted(tinyMine)+`, 'town.cities': 'cities\n0 0\n0 5\n', 'town.tour': '7', 'notes.txt': 'milk'};
		for (const [name, content] of Object.entries(files)) dataTransfer.items.add(new File([content], name));
		dataTransfer.items.add(new File([new ArrayBuffer((64 << 20) + 1)], 'huge.map'));
		document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
	}`)
	page.awaitText("#notices h2", "3 files taken, 3 refused")
	for _, result := range []string{"tiny.routescores 72", "tiny.mapnew problem", "town.tourinvalid answer", "notes.txtunknown problem", "huge.maplarger than"} {
		page.awaitText("#notices li", result)
	}
	page.awaitRows("tiny", "town")
	page.inspect("uploads")

	page.open(f.link() + "#/problem?name=town")
	page.upload("main input[type=file]", games.File{Name: "mine.txt", Data: []byte("1 0")})
	page.awaitText("#score .lead", "10")
}

func TestPauseAndPriority(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	page := newTab(t)
	f.add(toygame.Cities("a*", 3, 1), toygame.Cities("ab", 3, 1))
	expect := func(name string, paused bool, priority float64) {
		t.Helper()
		detail, err := f.Detail(t.Context(), name, "")
		if got := detail.Problem; err != nil || (got.Rest == "paused") != paused || got.Priority != priority {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	page.open(f.link())
	page.press(`[aria-label="Pause a*"]`, " ")
	page.await(`document.activeElement.ariaLabel === 'Resume a*'`)
	expect("a*", true, 1)
	expect("ab", false, 1)

	page.open(f.link() + "#/problem?name=tour/a*")
	page.press(".priority", kb.End+".5"+kb.Tab)
	page.await(`fetch('api/v1/problem?name=a*').then((r) => r.json()).then((d) => (window.priority = d.problem.priority)) && window.priority === 1.5`)
	page.click(".pause")
	page.awaitText(".title", "unsolved")
	expect("a*", false, 1.5)

	page.tolerate("status of 400")
	page.press(".priority", kb.End+"x"+kb.Tab)
	page.awaitText("#notices", "nothing was changed")
	page.await(`document.querySelector('.priority').value === '1.5'`)
}
