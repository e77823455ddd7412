package guest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/evofarm/evofarm/games"
)

const (
	maxCells = 16 << 20
	maxLooks = 256
	// maxItems bounds the shapes, facts, rows and controls of a frame together.
	maxItems = 100_000
	colours  = 0xffffff
)

// A Picture is all that a state shows.
type Picture struct {
	Frame    games.Frame
	Controls []games.Control
}

func frameHostFunctions() []hostFunction {
	return []hostFunction{
		{"board", "iii:", func(in *instance, a []uint64) {
			width := uint64(uint32(a[0]))
			height := uint64(uint32(a[1]))
			if width*height == 0 || width*height > maxCells {
				trap("its board is %d by %d; it must have from 1 to %d cells", width, height, maxCells)
			}
			l := &in.results().legend
			l.Width = int(width)
			l.Height = int(height)
			l.Hexagonal = uint32(a[2]) != 0
		}},
		{"look", "iiiiii:", func(in *instance, a []uint64) {
			l := &in.results().legend
			checkLimit(len(l.Looks)+1, maxLooks, "looks")
			glyph := []rune(printable(string(rune(a[2])), ' '))[0]
			l.Looks = append(l.Looks, games.Look{Name: in.text(a), Glyph: glyph, Figure: figure(a[3], games.Ring), Ink: colour(a[4]), Ground: colour(a[5])})
		}},
		{"shape", "iFFFFFiii:", func(in *instance, a []uint64) {
			f := &in.picture().Frame
			shape := games.Shape{Figure: figure(a[0], games.Box), At: point(a[1:]), To: point(a[3:]), Size: finite(a[5]), Ink: colour(a[6]), Text: in.text(a[7:])}
			f.Shapes = append(f.Shapes, shape)
		}},
		{"focus", "FF:", func(in *instance, a []uint64) { in.picture().Frame.Focus = point(a) }},
		{"banner", "ii:", func(in *instance, a []uint64) { in.picture().Frame.Banner = in.text(a) }},
		{"fact", "iiii:", func(in *instance, a []uint64) {
			f := &in.picture().Frame
			f.Facts = append(f.Facts, games.Fact{Label: in.text(a), Value: in.text(a[2:])})
		}},
		{"row", "ii:", func(in *instance, a []uint64) {
			f := &in.picture().Frame
			row := strings.Split(in.rawText(a), "\t")
			for i := range row {
				row[i] = printable(row[i], ' ')
			}
			f.Panel = append(f.Panel, row)
		}},
		{"control", "iiiii:", func(in *instance, a []uint64) {
			p := in.picture()
			p.Controls = append(p.Controls, games.Control{Keys: strings.Fields(in.text(a)), Help: in.text(a[2:]), Input: games.Input(a[4])})
		}},
	}
}

// picture counts one more item of the frame, and returns the picture to add the item to.
func (in *instance) picture() *Picture {
	s := in.results()
	s.items++
	checkLimit(s.items, maxItems, "items of a frame")
	return &s.picture
}

func figure(argument uint64, last games.Figure) games.Figure {
	if uint32(argument) > uint32(last) {
		trap("there is no figure %d here", uint32(argument))
	}
	return games.Figure(argument)
}

func colour(argument uint64) games.Colour { return games.Colour(argument) & colours }

func point(arguments []uint64) games.Point {
	return games.Point{X: finite(arguments[0]), Y: finite(arguments[1])}
}

func finite(argument uint64) float64 {
	value := api.DecodeF64(argument)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		trap("it draws with the number %v", value)
	}
	return value
}

// Legend implements games.Visible.
func (p *Problem) Legend() games.Legend { return p.legend }

// NewScene implements games.Visible.
func (p *Problem) NewScene() games.Scene { return NewScene(p) }

// Inputs implements games.Visible.
func (p *Problem) Inputs(answer []byte) ([]games.Input, error) { return Inputs(p, answer) }

func (p *Problem) sceneSimulator() *simulator {
	if p.viewer == nil {
		p.viewer = p.newSimulator(games.Weights{})
	}
	return p.viewer
}

// StartState implements SceneSource.
func (p *Problem) StartState() (block []byte, err error) {
	defer recoverFault(&err)
	return p.sceneSimulator().first, nil
}

// NextState implements SceneSource.
func (p *Problem) NextState(block []byte, move games.Move) (_ []byte, err error) {
	defer recoverFault(&err)
	st := p.sceneSimulator().stateOf(bytes.Clone(block))
	if _, ok := st.try(move); !ok {
		return nil, st.simulator.refusal()
	}
	st.simulator.releaseSlot()
	return st.block, nil
}

// Picture implements SceneSource.
func (p *Problem) Picture(block []byte) (_ Picture, err error) {
	defer recoverFault(&err)
	s := p.sceneSimulator()
	cells := p.legend.Width * p.legend.Height
	if len(p.legend.Looks) == 0 {
		cells = 0
	}
	address := s.stateOf(block).copyToSlot()
	s.reserve(&s.scratch, cells+1)
	clear(s.memory.at(s.scratch.address, cells))
	s.must(draw, address, uint64(s.scratch.address), uint64(cells))
	picture := s.results().picture
	picture.Frame.Cells = bytes.Clone(s.memory.at(s.scratch.address, cells))
	if i := slices.IndexFunc(picture.Frame.Cells, func(look uint8) bool { return int(look) >= len(p.legend.Looks) }); i >= 0 {
		return Picture{}, fmt.Errorf("%s gave cell %d the look %d, but %s has only %d", draw, i, picture.Frame.Cells[i], legend, len(p.legend.Looks))
	}
	return picture, nil
}

// Read implements SceneSource.
func (p *Problem) Read(answer []byte) (_ []games.Move, err error) {
	defer recoverFault(&err)
	return p.sceneSimulator().read(answer)
}

// Write implements SceneSource.
func (p *Problem) Write(trace []games.Move) (_ []byte, err error) {
	defer recoverFault(&err)
	return p.sceneSimulator().Answer(trace), nil
}
