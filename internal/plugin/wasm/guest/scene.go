package guest

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A Stage is what scenes need of a problem. States cross it as plain blocks, which
// nobody changes, so the stage can be in another process, and another one each time.
type Stage interface {
	// Opening is the state before any move.
	Opening() (block []byte, err error)
	// After refuses an illegal move with games.ErrInvalid.
	After(block []byte, move games.Move) ([]byte, error)
	Picture(block []byte) (Picture, error)
	// Read returns, with games.ErrInvalid, the moves before the first that it cannot read.
	Read(answer []byte) ([]games.Move, error)
	Write(trace []games.Move) ([]byte, error)
}

// Inputs reads an answer for a scene, whose inputs are moves.
func Inputs(stage Stage, answer []byte) ([]games.Input, error) {
	moves, err := stage.Read(answer)
	inputs := make([]games.Input, len(moves))
	for i, move := range moves {
		inputs[i] = games.Input(move)
	}
	return inputs, err
}

type scene struct {
	stage Stage
	block []byte
	trace []games.Move
	// picture is nil until it is wanted.
	picture *Picture
}

// NewScene returns the game before any input. Where a method has no error to
// return, a failure of the stage is a panic, as that of any game is.
func NewScene(stage Stage) games.Scene { return &scene{stage: stage, block: insist(stage.Opening())} }

func insist[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *scene) look() *Picture {
	if s.picture == nil {
		s.picture = new(insist(s.stage.Picture(s.block)))
	}
	return s.picture
}

func (s *scene) Draw(frame *games.Frame) {
	own := s.look().Frame
	own.Cells = append(frame.Cells[:0], own.Cells...)
	own.Shapes = append(frame.Shapes[:0], own.Shapes...)
	own.Facts = append(frame.Facts[:0], own.Facts...)
	own.Panel = slices.Clone(own.Panel)
	*frame = own
}

func (s *scene) Controls() []games.Control {
	if headOf(s.block).done {
		return nil
	}
	return s.look().Controls
}

func (s *scene) Play(input games.Input) error {
	if headOf(s.block).done {
		return games.Invalid("the game has ended")
	}
	block, err := s.stage.After(s.block, games.Move(input))
	if err == nil {
		s.block, s.trace, s.picture = block, append(s.trace, games.Move(input)), nil
	}
	return err
}

func (s *scene) Answer() []byte                { return insist(s.stage.Write(s.trace)) }
func (s *scene) Score() (score int64, ok bool) { return headOf(s.block).Score() }

func (s *scene) Clone() games.Scene {
	clone := *s
	clone.trace = slices.Clip(s.trace)
	return &clone
}
