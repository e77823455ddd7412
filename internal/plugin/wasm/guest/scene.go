package guest

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A SceneSource is what scenes need of a problem. States are passed as bytes that are never changed, so each call
// may go to a different process.
type SceneSource interface {
	// StartState is the state before any move.
	StartState() (block []byte, err error)
	// NextState refuses an illegal move with games.ErrInvalid.
	NextState(block []byte, move games.Move) ([]byte, error)
	Picture(block []byte) (Picture, error)
	// Read returns, with games.ErrInvalid, the moves before the first that it cannot read.
	Read(answer []byte) ([]games.Move, error)
	Write(trace []games.Move) ([]byte, error)
}

// Inputs reads an answer for a scene, whose inputs are moves.
func Inputs(source SceneSource, answer []byte) ([]games.Input, error) {
	moves, err := source.Read(answer)
	inputs := make([]games.Input, len(moves))
	for i, move := range moves {
		inputs[i] = games.Input(move)
	}
	return inputs, err
}

type scene struct {
	source SceneSource
	block  []byte
	trace  []games.Move
	// picture is nil until it is wanted.
	picture *Picture
}

// NewScene returns the game before any input. A method that cannot return an error panics if the source fails.
func NewScene(source SceneSource) games.Scene {
	return &scene{source: source, block: must(source.StartState())}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *scene) currentPicture() *Picture {
	if s.picture == nil {
		s.picture = new(must(s.source.Picture(s.block)))
	}
	return s.picture
}

func (s *scene) Draw(frame *games.Frame) {
	drawn := s.currentPicture().Frame
	drawn.Cells = append(frame.Cells[:0], drawn.Cells...)
	drawn.Shapes = append(frame.Shapes[:0], drawn.Shapes...)
	drawn.Facts = append(frame.Facts[:0], drawn.Facts...)
	drawn.Panel = slices.Clone(drawn.Panel)
	*frame = drawn
}

func (s *scene) Controls() []games.Control {
	if headOf(s.block).done {
		return nil
	}
	return s.currentPicture().Controls
}

func (s *scene) Play(input games.Input) error {
	if headOf(s.block).done {
		return games.Invalid("the game has ended")
	}
	block, err := s.source.NextState(s.block, games.Move(input))
	if err == nil {
		s.block = block
		s.trace = append(s.trace, games.Move(input))
		s.picture = nil
	}
	return err
}

func (s *scene) Answer() []byte                { return must(s.source.Write(s.trace)) }
func (s *scene) Score() (score int64, ok bool) { return headOf(s.block).Score() }

func (s *scene) Clone() games.Scene {
	clone := *s
	clone.trace = slices.Clip(s.trace)
	return &clone
}
