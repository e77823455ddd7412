package screen

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/evofarm/evofarm/games"
)

// A stage is what the replay and the player share: a tape, and a window onto it.
type stage struct {
	Subject
	tape   *tape
	camera camera
	frame  games.Frame

	width, height int
	// factRows only grows, so that the board does not jump as the facts change.
	factRows int
	notice   notice
	// helping is set while the keys are shown, from the line helpTop on.
	helping bool
	helpTop int
	bar     bar
	mouse   mouse

	panel       panel
	panelTop    int
	panelHidden bool
}

// A notice is a message that stays until the next key.
type notice struct {
	text  string
	grave bool
}

func newStage(subject Subject) stage {
	legend := subject.Problem.Legend()
	return stage{Subject: subject, tape: newTape(subject.Problem.NewScene(), legend), camera: camera{board: newBoard(legend)}, width: 80, height: 24}
}

func (s *stage) say(format string, args ...any) {
	s.notice = notice{text: fmt.Sprintf(format, args...)}
}

func (s *stage) warn(format string, args ...any) {
	s.notice = notice{text: fmt.Sprintf(format, args...), grave: true}
}

// update takes the messages that are not keys.
func (s *stage) update(message tea.Msg) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		s.width = max(1, message.Width)
		s.height = max(1, message.Height)
		s.factRows = 0
	case tea.ColorProfileMsg:
		s.camera.board.adapt(message.Profile)
	case tea.MouseMsg:
		s.point(message)
	}
}

// press takes the keys that mean the same in both views, and rings for any other.
func (s *stage) press(key string) tea.Cmd {
	across := max(1, s.camera.width/4)
	down := max(1, s.camera.height/4)
	switch key {
	case "H":
		return ringUnless(s.camera.scroll(-across, 0))
	case "J":
		return ringUnless(s.camera.scroll(0, down))
	case "K":
		return ringUnless(s.camera.scroll(0, -down))
	case "L":
		return ringUnless(s.camera.scroll(across, 0))
	case "w":
		return ringUnless(s.camera.toggleWhole())
	case "?":
		s.helping = true
		s.helpTop = 0
	case "ctrl+l":
		return tea.ClearScreen
	case "ctrl+z":
		return tea.Suspend
	case "q":
		return tea.Quit
	case "esc":
	default:
		return bell
	}
	return nil
}

// wind takes the keys that move far along the tape.
func (s *stage) wind(key string) (to int, ok bool) {
	const leap = 10
	at := s.tape.at
	length := len(s.tape.inputs)
	to, ok = map[string]int{
		"shift+left": at - leap, "shift+right": at + leap,
		"pgup": at - max(leap, length/10), "pgdown": at + max(leap, length/10),
		"home": 0, "end": length,
	}[key]
	return to, ok
}

// seek reports whether the tape moved.
func (s *stage) seek(to int) bool {
	from := s.tape.at
	s.tape.seek(to)
	return s.tape.at != from
}

func (s *stage) score() string {
	if score, ok := s.tape.scene.Score(); ok {
		return s.Info.FormatScore(score)
	}
	return "-"
}
