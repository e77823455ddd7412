package screen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestAPanelStandsBesideTheBoardAndScrolls(t *testing.T) {
	match := sketch{legend: games.Legend{Width: 100, Height: 100}}
	match.frame.Shapes = []games.Shape{{Figure: games.Box, At: games.Point{X: 49.5, Y: 49.5}, Size: 100}}
	match.frame.Panel = [][]string{{"ship", "heat\x1b[2J"}}
	for ship := range 50 {
		match.frame.Panel = append(match.frame.Panel, []string{fmt.Sprint("#", ship), "0"})
	}
	subject := match.subject()
	subject.Unscored = true

	u := sitAt(t, newReplay(Playback{Subject: subject}), 80, 24).sees("ship heat�[2J", "#0 0", "[ ] more").misses("score", "#49")
	if !strings.ContainsAny(u.screen(), "⡏⡇⢸") {
		t.Errorf("the box has no sides:\n%s", u.screen())
	}
	u.press("] ] ]").sees("ship", "#49").misses("#0", "[ ] more")
	u.press("[ [ [").sees("#0")
	u.press("t").misses("ship")
	for _, size := range [][2]int{{1, 1}, {3, 4}, {200, 2}, {10, 100}} {
		sitAt(t, newReplay(Playback{Subject: subject}), size[0], size[1]).press("] [")
	}
}
