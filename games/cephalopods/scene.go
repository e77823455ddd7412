package cephalopods

import (
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

func (puzzle) Legend() games.Legend {
	legend := games.Legend{Width: 3, Height: 3, Looks: []games.Look{{Name: "empty", Glyph: '.', Ink: 0x5c6b7a, Ground: 0x16222e}}}
	for pips := range games.Colour(maxDie) {
		legend.Looks = append(legend.Looks, games.Look{
			Name: fmt.Sprint("a die of ", pips+1), Glyph: '1' + rune(pips), Figure: games.Letter, Ink: 0x101820, Ground: 0xf4f0e6 - pips*0x001226,
		})
	}
	return legend
}

func (t turn) input() games.Input { return games.Input(t.taken<<4) | games.Input(t.cell) }

func (puzzle) Inputs(answer []byte) (inputs []games.Input, err error) {
	turns, err := readTurns(answer)
	for _, t := range turns {
		inputs = append(inputs, t.input())
	}
	return inputs, err
}

type scene struct {
	position
	turns []turn
}

func (p puzzle) NewScene() games.Scene { return &scene{position: position{puzzle: p}} }

func (s *scene) Draw(frame *games.Frame) {
	*frame = games.Frame{Cells: frame.Cells[:0], Facts: append(frame.Facts[:0], games.Fact{Label: "moves left", Value: fmt.Sprint(s.depth - s.movesMade)})}
	for _, die := range s.cells {
		frame.Cells = append(frame.Cells, uint8(die))
	}
	if s.movesMade > 0 {
		frame.Facts = append(frame.Facts, games.Fact{Label: "last move", Value: s.turns[s.movesMade-1].String()})
	}
	if s.over() {
		frame.Banner = s.outcome()
	}
}

// Controls gives a cell's first move the cell's digit as its key, and any other moves
// letters.
func (s *scene) Controls() (controls []games.Control) {
	letters := "abcdefhijklnorstuvxyzABCD"
	for cell := range places {
		for i, t := range s.turnsAt(cell) {
			key := fmt.Sprint(cell)
			help := t.String()
			if t.taken == 0 {
				help = "fill"
			}
			if i > 0 {
				key = letters[:1]
				letters = letters[1:]
			}
			controls = append(controls, games.Control{Keys: []string{key}, Help: help, Input: t.input()})
		}
	}
	return controls
}

func (s *scene) Play(input games.Input) (err error) {
	t := turn{cell: min(int(input&15), places-1), taken: uint(input >> 4)}
	if s.position, err = s.after(t); err == nil {
		s.turns = append(slices.Clip(s.turns), t)
	}
	return err
}

func (s *scene) Answer() []byte       { return writeTurns(s.turns) }
func (s *scene) Score() (int64, bool) { return s.hash(), s.over() }
func (s *scene) Clone() games.Scene   { return new(*s) }
