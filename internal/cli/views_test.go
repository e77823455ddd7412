package cli

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/printable"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`é 地図 "a\b"`:     `é 地図 "a\b"`,
		"\x1b[2J\a\r\n":  `\x1b[2J\a\r\n`,
		"\u009b \x9b":    `\u009b \x9b`,
		"map\u202eetuor": `map\u202eetuor`,
	} {
		if got := printable.Text(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestWarningGoesAboveTheLiveView(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out}
	c.show([]string{"table", "bar"})
	out.Reset()
	log := slog.New(&logHandler{console: c, level: slog.LevelWarn}).With("farm", "f").WithGroup("job")
	log.Info("unseen")
	log.Warn("it\nfailed", "error", "no luck", "seed", 7)
	want := hideCursor + "\x1b[2A" + eraseBelow + `warning: it\nfailed farm=f job.error="no luck" job.seed=7` + "\ntable\nbar\n" + showCursor
	if out.String() != want {
		t.Errorf("got  %q\nwant %q", &out, want)
	}
}

func TestLiveViewFitsAnyWindow(t *testing.T) {
	now := progress{spent: 0.5}
	for i := range 40 {
		now.problems = append(now.problems, api.ProblemStatus{Name: fmt.Sprint(i, strings.Repeat("地図", i)), Game: "tour"})
	}
	now.problems[39].Improved = time.Now()
	for _, width := range []int{2, 7, 40, 200} {
		for _, height := range []int{2, 3, 4, 5, 24, 42, 43, 100} {
			frame := liveView{width: width, height: height, styled: true}.frame(now)
			text := strings.Join(frame, "\n")
			if lipgloss.Height(text) != len(frame) || len(frame) >= height || lipgloss.Width(text) >= width {
				t.Errorf("this does not fit %dx%d:\n%s", width, height, text)
			}
			if width >= 40 && height >= 5 {
				contains(t, text, "39地図", "50%")
			}
		}
	}
}

func TestANarrowLiveViewCutsNoNumberShort(t *testing.T) {
	now := progress{steps: 1234, problems: standings{{Name: "expedition", Game: "lifter", Score: new(json.Number("3084")), Outcome: "won", Steps: 791_000}}}
	frame := liveView{width: 40, height: 12}.frame(now)
	if !strings.HasSuffix(frame[1], "3084  won") || !strings.HasSuffix(frame[2], "1 of 1 solved") {
		t.Errorf("the view is\n%s", strings.Join(frame, "\n"))
	}
}

func TestTotalsAreExact(t *testing.T) {
	for want, scores := range map[string][]json.Number{
		"18446744073709551614": {"9223372036854775807", "9223372036854775807"},
		"-0.20":                {"0.10", "-0.30"},
		"-":                    nil,
	} {
		problems := standings{{Name: "unsolved"}}
		for _, score := range scores {
			problems = append(problems, api.ProblemStatus{Score: &score})
		}
		if got := scoreText(problems.total()); got != want {
			t.Errorf("%s add up to %s, want %s", scores, got, want)
		}
	}
}

func TestRounded(t *testing.T) {
	for count, want := range map[int64]string{0: "0", 999: "999", 1000: "1.0k", 999_950: "1.0M", 1<<63 - 1: "9.2E"} {
		if got := rounded(count); got != want {
			t.Errorf("%d is rounded to %s, want %s", count, got, want)
		}
	}
}
