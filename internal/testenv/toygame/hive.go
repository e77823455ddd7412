package toygame

import (
	"context"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Hive is a game for viewers' tests, with hexagons and every kind of shape. A
// bee starts at the top left of a comb, and fills each cell that she enters.
//
// A file is the line "hive WIDTH HEIGHT". An answer has a key for each flight,
// as they lie around D on a keyboard: e, r, s, f, x or c. It is invalid to leave the comb.
type Hive struct {
	// BeforeDraw is told the number of flights so far, and may block or panic.
	BeforeDraw func(flights int)
	// OnlyShapes leaves the cells out of the frames.
	OnlyShapes bool
}

// hiveBonus starts every score, so that a float64 cannot hold one.
const hiveBonus = 1 << 60

const (
	hiveHeading = "hive "
	flightKeys  = "ersfxc"
)

// Comb returns a Hive file named NAME.hive.
func Comb(name string, width, height int) games.File {
	return games.File{Name: name + ".hive", Data: fmt.Appendf(nil, "%s%d %d\n", hiveHeading, width, height)}
}

// Info names the game "hive".
func (Hive) Info() games.Info {
	return games.Info{Name: "hive", Rules: 1, Decimals: 2, AnswerEnding: ".flight"}
}

// Recognise goes by the first word.
func (Hive) Recognise(file games.File) bool { return strings.HasPrefix(text(file.Data), hiveHeading) }

// Load reads the comb's size.
func (h Hive) Load(_ context.Context, source games.Source) (games.Problem, error) {
	c := &comb{game: h}
	_, err := fmt.Sscanf(text(source.File.Data), hiveHeading+"%d %d", &c.width, &c.height)
	if err != nil || min(c.width, c.height) < 1 || max(c.width, c.height) > 1000 {
		return nil, fmt.Errorf("line 1 must be %sWIDTH HEIGHT, each from 1 to 1000", hiveHeading)
	}
	return c, nil
}

type comb struct {
	game          Hive
	width, height int
}

func (c *comb) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	inputs, _ := c.Inputs(answer)
	scene := c.NewScene()
	for _, input := range inputs {
		if err := scene.Play(input); err != nil {
			return games.Verdict{}, err
		}
	}
	score, _ := scene.Score()
	return games.Verdict{Score: score}, nil
}

func (*comb) Inputs(answer []byte) (inputs []games.Input, _ error) {
	for _, key := range strings.TrimSpace(text(answer)) {
		inputs = append(inputs, games.Input(key))
	}
	return inputs, nil
}

// The looks of a comb.
const (
	wax uint8 = iota
	honey
	pollen
	egg
	larva
	capped
)

func (c *comb) Legend() games.Legend {
	const dark = 0x23262e
	return games.Legend{Width: c.width, Height: c.height, Hexagonal: true, Looks: []games.Look{
		wax:    {Name: "wax", Glyph: '.', Ink: 0x6b7280, Ground: dark},
		honey:  {Name: "honey", Glyph: '#', Ink: 0x5c3d00, Ground: 0xf0b030},
		pollen: {Name: "pollen", Glyph: '*', Figure: games.Disc, Ink: 0xe86fa8, Ground: dark},
		egg:    {Name: "egg", Glyph: 'o', Figure: games.Ring, Ink: 0xe8e8e8, Ground: dark},
		larva:  {Name: "<b>larva</b>", Glyph: 'S', Figure: games.Letter, Ink: 0x8fe3a0, Ground: 0x21402c},
		capped: {Name: "capped", Glyph: '=', Figure: games.Square, Ink: 0x4f8fe8, Ground: dark},
	}}
}

// NewScene strews the comb with the looks that have figures.
func (c *comb) NewScene() games.Scene {
	f := &flight{comb: c, cells: make([]uint8, c.width*c.height)}
	for i := 7; i < len(f.cells); i += 11 {
		f.cells[i] = pollen + uint8(i%4)
	}
	return f
}
