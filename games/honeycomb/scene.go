package honeycomb

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// The indexes of the looks in the legend.
const (
	lookEmpty = iota
	lookFull
	lookFalling
	lookSpelling
)

const (
	background games.Colour = 0x1d2027
	amber      games.Colour = 0xd99a26
	violet     games.Colour = 0xb46ef0
	white      games.Colour = 0xf2f4f8
)

func (p *problem) Legend() games.Legend {
	return games.Legend{Width: p.width, Height: p.height, Hexagonal: true, Looks: []games.Look{
		lookEmpty:    {Name: "empty", Glyph: '.', Ink: 0x4a505e, Ground: background},
		lookFull:     {Name: "full", Glyph: '#', Ink: 0x7a5310, Ground: amber},
		lookFalling:  {Name: "falling unit", Glyph: 'O', Ink: white, Ground: 0x3d8bf2},
		lookSpelling: {Name: "falling unit, which has just spelled a phrase", Glyph: '@', Ink: white, Ground: violet},
	}}
}

// A scene's inputs are characters and, from firstPhraseInput on, whole phrases.
type scene struct {
	referee *referee
	answer  []byte
	spelled matchState
	// power is the power score. latest is the phrase that was completed last.
	power  int64
	latest string
	// trail has each character that was played for the falling unit.
	trail []mark
}

const firstPhraseInput = 256

// A mark is a character, and where the pivot was when the character was played.
type mark struct {
	at       cell
	char     byte
	inPhrase bool
}

func (p *problem) NewScene() games.Scene { return &scene{referee: p.newReferee()} }

func (p *problem) Inputs(answer []byte) ([]games.Input, error) {
	inputs := make([]games.Input, len(answer))
	for i, char := range answer {
		inputs[i] = games.Input(char)
	}
	return inputs, nil
}

func (s *scene) Answer() []byte                { return append([]byte{}, s.answer...) }
func (s *scene) Score() (score int64, ok bool) { return s.referee.moveScore + s.power, true }
func (s *scene) Clone() games.Scene            { return s.clone() }

func (s *scene) clone() *scene {
	clone := *s
	clone.referee = s.referee.clone()
	clone.answer = slices.Clip(s.answer)
	clone.trail = slices.Clone(s.trail)
	return &clone
}

var moveControls = []games.Control{
	{Keys: []string{"h", "left"}, Help: "west", Input: 'p'},
	{Keys: []string{"l", "right"}, Help: "east", Input: 'b'},
	{Keys: []string{"j", "down"}, Help: "south-west", Input: 'a'},
	{Keys: []string{"k", "space"}, Help: "south-east", Input: 'l'},
	{Keys: []string{"x", "up"}, Help: "turn", Input: 'd'},
	{Keys: []string{"z"}, Help: "turn back", Input: 'k'},
}

// phraseKeys spell the problem's phrases, in order.
const phraseKeys = "1234567890ABCDEFGI"

// Controls leaves out whatever would break a rule.
func (s *scene) Controls() (controls []games.Control) {
	for _, control := range moveControls {
		if s.referee.checkCommand(byte(control.Input)) == nil {
			controls = append(controls, control)
		}
	}
	for i, phrase := range s.referee.phrases[:min(len(s.referee.phrases), len(phraseKeys))] {
		if s.checkPhrase(phrase) == nil {
			controls = append(controls, games.Control{Keys: []string{phraseKeys[i : i+1]}, Help: fmt.Sprintf("%.12s", phrase), Input: games.Input(firstPhraseInput + i)})
		}
	}
	return controls
}

func (s *scene) checkPhrase(phrase string) error {
	r := s.referee.clone()
	for i := range len(phrase) {
		if err := r.play(phrase[i]); err != nil {
			return r.invalid(len(s.answer)+i, []byte(phrase[i:]), err)
		}
	}
	return nil
}

func (s *scene) Play(input games.Input) error {
	if input < firstPhraseInput {
		return s.enter(byte(input))
	}
	if int(input-firstPhraseInput) >= len(s.referee.phrases) {
		return games.Invalid("there is no such phrase")
	}
	phrase := s.referee.phrases[input-firstPhraseInput]
	err := s.checkPhrase(phrase)
	for i := 0; i < len(phrase) && err == nil; i++ {
		err = s.enter(phrase[i])
	}
	return err
}

func (s *scene) enter(char byte) error {
	r := s.referee
	matcher := s.referee.matcher()
	from := r.falling.pivot.cell()
	locked := r.locked
	if err := r.play(char); err != nil {
		return r.invalid(len(s.answer), []byte{char}, err)
	}
	s.answer = append(s.answer, char)
	s.trail = append(s.trail, mark{at: from, char: lowerCase(char)})
	s.spelled = matcher.read(matchState{used: s.spelled.used, prefix: s.spelled.prefix}, lowerCase(char))
	s.power += int64(s.spelled.points)
	for i, phrase := range r.phrases {
		if matcher.prefixes[s.spelled.prefix].completes>>i&1 != 0 {
			s.latest = phrase
			for back := range min(len(phrase), len(s.trail)) {
				s.trail[len(s.trail)-1-back].inPhrase = true
			}
		}
	}
	if r.locked != locked {
		s.trail = s.trail[:0]
	}
	return nil
}

func (s *scene) Draw(frame *games.Frame) {
	r := s.referee
	frame.Cells = frame.Cells[:0]
	frame.Shapes = frame.Shapes[:0]
	frame.Banner = ""
	// Once the game is over, this is where its last unit was.
	pivot := r.falling.pivot.cell()
	frame.Focus = cell{min(max(0, pivot.x), r.width-1), min(max(0, pivot.y), r.height-1)}.point()
	for _, row := range r.full {
		for _, full := range row {
			frame.Cells = append(frame.Cells, lookEmpty)
			if full {
				frame.Cells[len(frame.Cells)-1] = lookFull
			}
		}
	}
	switch {
	case !r.over:
		s.drawFalling(frame)
	case r.locked == r.length:
		frame.Banner = "Every unit is placed"
	default:
		frame.Banner = "The next unit has no room"
	}
	frame.Facts = append(frame.Facts[:0],
		games.Fact{Label: "units", Value: fmt.Sprintf("%d/%d", r.locked, r.length)},
		games.Fact{Label: "rows cleared", Value: strconv.Itoa(r.cleared)},
		games.Fact{Label: "phrases", Value: fmt.Sprintf("%d/%d", s.spelled.used.count(), len(r.phrases))})
	if s.latest != "" {
		frame.Facts = append(frame.Facts, games.Fact{Label: "latest", Value: s.latest})
	}
}

// drawFalling draws the unit, its pivot, and the letters of the phrases along its
// trail.
func (s *scene) drawFalling(frame *games.Frame) {
	r := s.referee
	look := uint8(lookFalling)
	if s.spelled.points > 0 {
		look = lookSpelling
	}
	for _, offset := range r.falling.offsets {
		c := r.falling.pivot.plus(offset).cell()
		frame.Cells[c.y*r.width+c.x] = look
	}
	prefixStart := len(s.trail) - r.matcher().prefixes[s.spelled.prefix].length
	for i, m := range s.trail {
		if !r.contains(m.at) || frame.Cells[m.at.y*r.width+m.at.x] != lookEmpty || !m.inPhrase && i < prefixStart {
			continue
		}
		letter := games.Shape{Figure: games.Letter, At: m.at.point(), Size: 0.9, Ink: 0x8d94a5, Text: string(rune(m.char))}
		if m.inPhrase {
			letter.Ink = violet
		}
		// A rotation does not move the pivot, so two letters share one cell.
		if last := len(frame.Shapes) - 1; last >= 0 && frame.Shapes[last].At == letter.At {
			letter.Text = frame.Shapes[last].Text + letter.Text
			letter.Size = 0.6
			frame.Shapes = frame.Shapes[:last]
		}
		frame.Shapes = append(frame.Shapes, letter)
	}
	if pivot := r.falling.pivot.cell(); r.contains(pivot) {
		frame.Shapes = append(frame.Shapes, games.Shape{Figure: games.Disc, At: pivot.point(), Size: 0.3, Ink: white})
	}
}

func (c cell) point() games.Point { return games.Point{X: float64(c.x), Y: float64(c.y)} }
