package screen

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
)

func watching(tb testing.TB, text, route string) (*user, *replay) {
	subject := mine(tb, text)
	r := newReplay(Playback{Subject: subject, Inputs: inputsOf(tb, subject, route), Verdict: "the verdict"})
	r.Init()
	return sitAt(tb, r, 80, 24), r
}

func TestPlayingPausingAndSpeed(t *testing.T) {
	u, r := watching(t, field(20, 20), strings.Repeat("RL", 100))
	u.sees("▶ 10/s", " 0/200").send(r.tick).sees(" 1/200")
	stale := r.tick
	u.press("space").sees("‖", "space play").send(stale).sees(" 1/200")
	u.press("space").send(stale).sees(" 1/200").send(r.tick).sees(" 2/200")
	u.press("up up up").sees("100/s").send(r.tick).sees(" 7/200")
	u.press(strings.Repeat("down ", 7)).gets(bell).sees("▶ 1/s")
	u.press("end left space").send(r.tick).sees("‖", "200/200", "the verdict")
	u.press("space").sees("▶", " 0/200").misses("verdict")
	u.press("q").gets(tea.Quit).press("ctrl+c").gets(tea.Quit).press("z").gets(bell)
}

func TestSteppingAndScrubbing(t *testing.T) {
	u, r := watching(t, field(20, 20), strings.Repeat("RL", 100))
	for _, step := range [][2]string{
		{"left", "0"}, {"right right l", "3"}, {"h", "2"}, {"shift+right", "12"}, {"pgdown", "32"},
		{"shift+left", "22"}, {"pgup", "2"}, {"pgup", "0"}, {"end right", "200"}, {"home", "0"},
	} {
		u.press(step[0]).sees("‖", "turn "+step[1]+" ")
	}

	above, _, _ := strings.Cut(u.screen(), "●")
	row := strings.Count(above, "\n")
	u.press("space").send(tea.MouseClickMsg{Button: tea.MouseLeft, X: 30, Y: row}).sees("‖")
	if handle := []rune(strings.Split(u.screen(), "\n")[row])[30]; handle != '●' || r.timeline.at == 0 {
		t.Errorf("the knob is not under the pointer:\n%s", u.screen())
	}
	u.send(tea.MouseMotionMsg{Button: tea.MouseLeft, X: 79, Y: 2}).sees("turn 200")
	u.send(tea.MouseMotionMsg{Button: tea.MouseLeft}).sees("turn 0 ")
	u.send(tea.MouseReleaseMsg{}, tea.MouseMotionMsg{X: 50, Y: row}).sees("turn 0 ")
}

func TestZoomingAndPanning(t *testing.T) {
	u, r := watching(t, field(200, 150), "DR")
	u.sees("R...").press("+").sees("R ....").press("++").gets(bell)
	u.press("-------").gets(bell).misses("↓→")
	u.press("0").sees("R...").send(tea.MouseClickMsg{Button: tea.MouseLeft, Y: 1}).sees("R robot")
	u.send(tea.MouseClickMsg{Button: tea.MouseLeft, X: 50, Y: 9}, tea.MouseMotionMsg{Button: tea.MouseLeft, X: 20, Y: 4}, tea.MouseReleaseMsg{})
	u.send(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	if r.camera.left != 30 || r.camera.top != 8 {
		t.Errorf("the window is at column %d, row %d", r.camera.left, r.camera.top)
	}
	u.press("right").misses("R.").press("f").sees("R.")
}

func TestAFaultEndsThePlayback(t *testing.T) {
	playback := Playback{Subject: sketch{legend: games.Legend{Width: 1, Height: 1}}.subject(), Inputs: []games.Input{1, 1, 0, 1}}
	sitAt(t, newReplay(playback), 80, 24).misses("refused").press("end").sees(" 2/2", "Move 3 is refused: invalid answer: no cheating")
	var book strings.Builder
	if err := FlipBook(t.Context(), &book, playback); err != nil || strings.Count(book.String(), "-\n") != 3 {
		t.Errorf("the flip book is %q, %v", &book, err)
	}
	playback.Inputs, playback.Fault = nil, games.Invalid("it is unfinished")
	sitAt(t, newReplay(playback), 80, 24).sees("it is unfinished")
}

func BenchmarkScrub(b *testing.B) {
	for name, size := range map[string][3]int{"200x150": {200, 150, 10_000}, "1000x1000": {1000, 1000, 1_000_000}} {
		b.Run(name, func(b *testing.B) {
			u, r := watching(b, field(size[0], size[1]), strings.Repeat("RL", size[2]/2))
			u.send(tea.WindowSizeMsg{Width: 200, Height: 50}, trueColour)
			for i := 0; b.Loop(); i++ {
				r.seek(i * 7919 % size[2])
				r.View()
			}
		})
	}
}
