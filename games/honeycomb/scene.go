package honeycomb

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// The places of the looks in the legend.
const (
	lookEmpty = iota
	lookFull
	lookFalling
	lookSpelling
)

const (
	comb   games.Colour = 0x1d2027
	honey  games.Colour = 0xd99a26
	violet games.Colour = 0xb46ef0
	chalk  games.Colour = 0xf2f4f8
)

func (p *problem) Legend() games.Legend {
	return games.Legend{Width: p.width, Height: p.height, Hexagonal: true, Looks: []games.Look{
		lookEmpty:    {Name: "empty", Glyph: '.', Ink: 0x4a505e, Ground: comb},
		lookFull:     {Name: "full", Glyph: '#', Ink: 0x7a5310, Ground: honey},
		lookFalling:  {Name: "falling unit", Glyph: 'O', Ink: chalk, Ground: 0x3d8bf2},
		lookSpelling: {Name: "falling unit, which has just spelled a phrase", Glyph: '@', Ink: chalk, Ground: violet},
	}}
}

// A scene's inputs are characters and, from firstPhraseInput on, whole phrases.
type scene struct {
	hive    *hive
	answer  []byte
	spelled spelling
	// power is the phrases' score, and latest the last of them to be spelled.
	power  int64
	latest string
	// wake has each character that the falling unit has been given.
	wake []mark
}

const firstPhraseInput = 256

// A mark is a character, and where the pivot was when it came.
type mark struct {
	at       cell
	char     byte
	inPhrase bool
}

func (p *problem) NewScene() games.Scene { return &scene{hive: p.newHive()} }

func (p *problem) Inputs(answer []byte) ([]games.Input, error) {
	inputs := make([]games.Input, len(answer))
	for i, char := range answer {
		inputs[i] = games.Input(char)
	}
	return inputs, nil
}

func (s *scene) Answer() []byte                { return append([]byte{}, s.answer...) }
func (s *scene) Score() (score int64, ok bool) { return s.hive.moveScore + s.power, true }
func (s *scene) Clone() games.Scene            { return s.clone() }

func (s *scene) clone() *scene {
	clone := *s
	clone.hive = s.hive.clone()
	clone.answer = slices.Clip(s.answer)
	clone.wake = slices.Clone(s.wake)
	return &clone
}

var steering = []games.Control{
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
	for _, control := range steering {
		if s.hive.fault(byte(control.Input)) == nil {
			controls = append(controls, control)
		}
	}
	for i, phrase := range s.hive.phrases[:min(len(s.hive.phrases), len(phraseKeys))] {
		if s.trial(phrase) == nil {
			controls = append(controls, games.Control{Keys: []string{phraseKeys[i : i+1]}, Help: fmt.Sprintf("%.12s", phrase), Input: games.Input(firstPhraseInput + i)})
		}
	}
	return controls
}

func (s *scene) trial(phrase string) error {
	h := s.hive.clone()
	for i := range len(phrase) {
		if err := h.play(phrase[i]); err != nil {
			return h.invalid(len(s.answer)+i, []byte(phrase[i:]), err)
		}
	}
	return nil
}

func (s *scene) Play(input games.Input) error {
	if input < firstPhraseInput {
		return s.enter(byte(input))
	}
	if int(input-firstPhraseInput) >= len(s.hive.phrases) {
		return games.Invalid("there is no such phrase")
	}
	phrase := s.hive.phrases[input-firstPhraseInput]
	err := s.trial(phrase)
	for i := 0; i < len(phrase) && err == nil; i++ {
		err = s.enter(phrase[i])
	}
	return err
}

func (s *scene) enter(char byte) error {
	h := s.hive
	speller := s.hive.speller()
	from := h.falling.pivot.cell()
	locked := h.locked
	if err := h.play(char); err != nil {
		return h.invalid(len(s.answer), []byte{char}, err)
	}
	s.answer, s.wake = append(s.answer, char), append(s.wake, mark{at: from, char: lowerCase(char)})
	s.spelled = speller.read(spelling{used: s.spelled.used, stem: s.spelled.stem}, lowerCase(char))
	s.power += int64(s.spelled.points)
	for i, phrase := range h.phrases {
		if speller.stems[s.spelled.stem].completes>>i&1 != 0 {
			s.latest = phrase
			for back := range min(len(phrase), len(s.wake)) {
				s.wake[len(s.wake)-1-back].inPhrase = true
			}
		}
	}
	if h.locked != locked {
		s.wake = s.wake[:0]
	}
	return nil
}

func (s *scene) Draw(frame *games.Frame) {
	h := s.hive
	frame.Cells = frame.Cells[:0]
	frame.Shapes = frame.Shapes[:0]
	frame.Banner = ""
	// Once the game is over, this is where its last unit was.
	pivot := h.falling.pivot.cell()
	frame.Focus = cell{min(max(0, pivot.x), h.width-1), min(max(0, pivot.y), h.height-1)}.point()
	for _, row := range h.full {
		for _, full := range row {
			frame.Cells = append(frame.Cells, lookEmpty)
			if full {
				frame.Cells[len(frame.Cells)-1] = lookFull
			}
		}
	}
	switch {
	case !h.over:
		s.drawFalling(frame)
	case h.locked == h.length:
		frame.Banner = "Every unit is placed"
	default:
		frame.Banner = "The next unit has no room"
	}
	frame.Facts = append(frame.Facts[:0],
		games.Fact{Label: "units", Value: fmt.Sprintf("%d/%d", h.locked, h.length)},
		games.Fact{Label: "rows cleared", Value: strconv.Itoa(h.cleared)},
		games.Fact{Label: "phrases", Value: fmt.Sprintf("%d/%d", s.spelled.used.count(), len(h.phrases))})
	if s.latest != "" {
		frame.Facts = append(frame.Facts, games.Fact{Label: "latest", Value: s.latest})
	}
}

// drawFalling adds the unit, its pivot, and the letters of the phrases in its wake.
func (s *scene) drawFalling(frame *games.Frame) {
	h := s.hive
	look := uint8(lookFalling)
	if s.spelled.points > 0 {
		look = lookSpelling
	}
	for _, arm := range h.falling.arms {
		c := h.falling.pivot.plus(arm).cell()
		frame.Cells[c.y*h.width+c.x] = look
	}
	underWay := len(s.wake) - h.speller().stems[s.spelled.stem].length
	for i, m := range s.wake {
		if !h.contains(m.at) || frame.Cells[m.at.y*h.width+m.at.x] != lookEmpty || !m.inPhrase && i < underWay {
			continue
		}
		letter := games.Shape{Figure: games.Letter, At: m.at.point(), Size: 0.9, Ink: 0x8d94a5, Text: string(rune(m.char))}
		if m.inPhrase {
			letter.Ink = violet
		}
		// A turn leaves the pivot where it is, so its letter shares the cell.
		if last := len(frame.Shapes) - 1; last >= 0 && frame.Shapes[last].At == letter.At {
			letter.Text = frame.Shapes[last].Text + letter.Text
			letter.Size = 0.6
			frame.Shapes = frame.Shapes[:last]
		}
		frame.Shapes = append(frame.Shapes, letter)
	}
	if pivot := h.falling.pivot.cell(); h.contains(pivot) {
		frame.Shapes = append(frame.Shapes, games.Shape{Figure: games.Disc, At: pivot.point(), Size: 0.3, Ink: chalk})
	}
}

func (c cell) point() games.Point { return games.Point{X: float64(c.x), Y: float64(c.y)} }
