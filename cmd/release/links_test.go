package main

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

const testVersion = "v1.2.3"

func TestLinksOutOfTheManualLeadToTheRepository(t *testing.T) {
	checkout := fstest.MapFS{"examples/README.md": {}, "examples/tour.svg": {}, "worker/job.go": {}}
	relinked := func(text, version string) (string, error) {
		manual := []file{{path: "docs/api.md", data: []byte(text)}, {path: "README.md"}}
		err := relink(manual, checkout, version)
		return strings.ReplaceAll(string(manual[0].data), "https://"+module, "REPO"), err
	}
	const kept = "[a](../README.md#limits) [b](#here) [c](https://go.dev) [d](../docs) `e[0](x)`\n```go\nf[1](y)\n```\n"
	for text, want := range map[string]string{
		kept: kept,
		"[`job.go`](../worker/job.go), [all](../worker)": "[`job.go`](REPO/blob/v1.2.3/worker/job.go), [all](REPO/tree/v1.2.3/worker)",
		"[a]: ../examples/README.md#top":                 "[a]: REPO/blob/v1.2.3/examples/README.md#top",
		`<img src="../examples/tour.svg">`:               `<img src="REPO/raw/v1.2.3/examples/tour.svg">`,
	} {
		if got, err := relinked(text, testVersion+"+dirty"); got != want || err != nil {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	if got, _ := relinked("[a](../worker)", untagged); got != "[a](REPO/tree/HEAD/worker)" {
		t.Errorf("with no tag, got %s", got)
	}
	if _, err := relinked("[a](gone.md)", testVersion); err == nil || !strings.Contains(err.Error(), "docs/api.md links to gone.md") {
		t.Errorf("a broken link gives %v", err)
	}
}

func TestEveryLinkInTheManualWorks(t *testing.T) {
	t.Chdir("../..")
	manual, err := readManual()
	check(t, err)
	check(t, relink(manual, os.DirFS("."), testVersion))
	archive := fstest.MapFS{}
	for _, f := range manual {
		archive[f.path] = &fstest.MapFile{Data: f.data}
	}
	checkLinks(t, archive)
}

// checkLinks wants each link to lead to a file of the archive, or to the repository at testVersion. It runs in the checkout.
func checkLinks(t *testing.T, archive fs.FS) {
	var inside, outside int
	check(t, fs.WalkDir(archive, ".", func(page string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(page) != ".md" {
			return err
		}
		text, err := fs.ReadFile(archive, page)
		for _, groups := range linkOrCode.FindAllStringSubmatch(string(text), -1) {
			target, _, _ := strings.Cut(groups[2], "#")
			var absent error
			if _, name, found := strings.Cut(target, "/"+testVersion+"/"); found {
				outside++
				_, absent = os.Stat(name)
			} else if target != "" && !strings.Contains(target, "://") {
				inside++
				_, absent = fs.Stat(archive, path.Join(path.Dir(page), target))
			}
			if absent != nil {
				t.Errorf("%s links to %s: %v", page, target, absent)
			}
		}
		return err
	}))
	if inside == 0 || outside == 0 {
		t.Errorf("%d links stay in the archive, and %d lead to the repository", inside, outside)
	}
}
