package browser

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/cli"
)

var dashboardLine = regexp.MustCompile(`the dashboard is at (\S+)\n`)

// A transcript is a command's standard error. It passes on the dashboard's address.
type transcript struct {
	mu      sync.Mutex
	text    strings.Builder
	address chan string
}

func (t *transcript) Write(line []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if match := dashboardLine.FindSubmatch(line); match != nil {
		t.address <- string(match[1])
	}
	return t.text.Write(line)
}

func TestSolveSaysWhereItsDashboardIs(t *testing.T) {
	t.Parallel()
	page := newTab(t)
	stderr := &transcript{address: make(chan string, 1)}
	process := cli.Process{
		Args: []string{"solve", filepath.Join("..", "..", "examples", "lifter", "quarry.map"),
			"--listen", anyPort, "--time", "1h", "--threads", "1", "--data", t.TempDir(), "--out", t.TempDir()},
		Environment: []string{"EVOFARM_TOKEN=sesame"}, Stdout: io.Discard, Stderr: stderr,
	}
	stop := background(t, func(ctx context.Context) error {
		defer close(stderr.address)
		if code := cli.Run(ctx, process, allGames...); code != 0 {
			return fmt.Errorf("solve exited with %d:\n%s", code, &stderr.text)
		}
		return nil
	})
	page.open(<-stderr.address)
	page.awaitText("#problems tr", "won")
	page.upload("#actions input", games.File{Name: "late.map", Data: []byte(tinyMine)})
	page.awaitText("#problems tr", "not in this run")
	page.close()
	stop()
	if strings.Contains(stderr.text.String(), "sesame") {
		t.Errorf("the token is in:\n%s", &stderr.text)
	}
}
