package screen

import (
	"reflect"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
)

// hall is won by RRRRRR, with a score of 144.
const hall = "########\n#R.\\.\\.L\n########\n"

func mine(tb testing.TB, text string) Subject {
	tb.Helper()
	problem, err := lifter.New().Load(tb.Context(), games.Source{File: games.File{Name: "test.map", Data: []byte(text)}})
	if err != nil {
		tb.Fatal(err)
	}
	return Subject{Title: "test", Info: lifter.New().Info(), Problem: problem.(games.Visible)}
}

// field is a mine of earth, with the robot at the top left and a lambda at the bottom right.
func field(width, height int) string {
	row := strings.Repeat(".", width-1)
	return "R" + row + "\n" + strings.Repeat(row+".\n", height-2) + row + "\\\n"
}

func inputsOf(tb testing.TB, subject Subject, answer string) []games.Input {
	tb.Helper()
	inputs, err := subject.Problem.Inputs([]byte(answer))
	if err != nil {
		tb.Fatal(err)
	}
	return inputs
}

// A sketch is a game that always shows one frame. It refuses the input 0, and never has a score.
type sketch struct {
	legend games.Legend
	frame  games.Frame
	played string
}

func (s sketch) subject() Subject               { return Subject{Title: "sketch", Problem: s} }
func (s sketch) Legend() games.Legend           { return s.legend }
func (s sketch) NewScene() games.Scene          { return &s }
func (s sketch) Clone() games.Scene             { return &s }
func (s sketch) Draw(frame *games.Frame)        { *frame = s.frame }
func (s sketch) Answer() []byte                 { return []byte(s.played) }
func (sketch) Score() (score int64, valid bool) { return 0, false }

func (sketch) Inputs([]byte) ([]games.Input, error) { return nil, games.Invalid("unreadable") }

func (sketch) Controls() []games.Control {
	return []games.Control{{Keys: []string{"enter"}, Help: "go", Input: 1}, {Keys: []string{"x"}, Help: "cheat"}}
}

func (s *sketch) Play(input games.Input) error {
	if input == 0 {
		return games.Invalid("no cheating")
	}
	s.played += "+"
	return nil
}

// A user drives a view as bubbletea would, but runs no command by itself.
type user struct {
	t     testing.TB
	model tea.Model
	view  tea.View
	// command came from the latest message.
	command tea.Cmd
}

func sitAt(t testing.TB, model tea.Model, width, height int) *user {
	u := &user{t: t, model: model}
	return u.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (u *user) send(messages ...tea.Msg) *user {
	for _, message := range messages {
		_, u.command = u.model.Update(message)
		u.view = u.model.View()
	}
	return u
}

var namedKeys = map[string]tea.KeyPressMsg{
	"left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight}, "up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown},
	"shift+left": {Code: tea.KeyLeft, Mod: tea.ModShift}, "shift+right": {Code: tea.KeyRight, Mod: tea.ModShift},
	"pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown}, "home": {Code: tea.KeyHome}, "end": {Code: tea.KeyEnd},
	"space": {Code: tea.KeySpace, Text: " "}, "enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape},
	"backspace": {Code: tea.KeyBackspace}, "ctrl+c": {Code: 'c', Mod: tea.ModCtrl},
}

// press takes words that each name a key, or else are typed letter by letter.
func (u *user) press(keys string) *user {
	for word := range strings.FieldsSeq(keys) {
		if key, ok := namedKeys[word]; ok {
			u.send(key)
			continue
		}
		for _, char := range word {
			u.send(tea.KeyPressMsg{Code: char, Text: string(char)})
		}
	}
	return u
}

func (u *user) screen() string { return ansi.Strip(u.view.Content) }

func (u *user) shows(phrase string) bool {
	return strings.Contains(strings.Join(strings.Fields(u.screen()), " ")+" ", phrase)
}

func (u *user) sees(phrases ...string) *user {
	u.t.Helper()
	for _, phrase := range phrases {
		if !u.shows(phrase) {
			u.t.Errorf("the screen lacks %q:\n%s", phrase, u.screen())
		}
	}
	return u
}

func (u *user) misses(phrases ...string) *user {
	u.t.Helper()
	for _, phrase := range phrases {
		if u.shows(phrase) {
			u.t.Errorf("the screen has %q:\n%s", phrase, u.screen())
		}
	}
	return u
}

func (u *user) gets(want tea.Cmd) *user {
	u.t.Helper()
	if u.command == nil || !reflect.DeepEqual(u.command(), want()) {
		u.t.Errorf("there is no %#v at:\n%s", want(), u.screen())
	}
	return u
}

// underCursor returns 0 if the cursor is hidden.
func (u *user) underCursor() rune {
	if u.view.Cursor == nil {
		return 0
	}
	return []rune(strings.Split(u.screen(), "\n")[u.view.Cursor.Y])[u.view.Cursor.X]
}
