package lifter

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// openLift is how an open lift is drawn. It is never in a grid.
const openLift cell = 'O'

const (
	cave  games.Colour = 0x15171c
	soil  games.Colour = 0x4a3626
	stone games.Colour = 0x5b616e
	water games.Colour = 0x0c2f86
)

// dryLooks has a look for each kind of cell. Legend adds an underwater copy of each
// look.
var dryLooks = func() []games.Look {
	look := func(c cell, name string, figure games.Figure, ink, ground games.Colour) games.Look {
		return games.Look{Name: name, Glyph: rune(c), Figure: figure, Ink: ink, Ground: ground}
	}
	looks := []games.Look{
		look(empty, "empty", games.Blank, cave, cave),
		look(earth, "earth", games.Blank, 0x8a6a4b, soil),
		look(wall, "wall", games.Blank, 0x7b8291, stone),
		look(rock, "rock", games.Disc, 0xb4b9c4, cave),
		look(horock, "higher-order rock", games.Ring, 0xffc93c, cave),
		look(lambda, "lambda", games.Letter, 0xffc93c, cave),
		look(razor, "razor", games.Letter, 0x7fe3f0, cave),
		look(beard, "beard", games.Letter, 0xe8b4f8, 0x53305f),
		look(robot, "robot", games.Letter, 0xffffff, 0xe0483e),
		look(lift, "closed lift", games.Letter, 0x6fdc8c, 0x1d3b27),
		look(openLift, "open lift", games.Letter, 0x0b2413, 0x5be07f),
	}
	for c := firstTrampoline; c <= lastTrampoline; c++ {
		looks = append(looks, look(c, "trampoline", games.Letter, 0x1a1208, 0xf2913d))
	}
	for c := firstTarget; c <= lastTarget; c++ {
		looks = append(looks, look(c, "target", games.Letter, 0xf2913d, cave))
	}
	return looks
}()

// lookOf has each cell's index in dryLooks.
var lookOf = func() (places [256]uint8) {
	for i, look := range dryLooks {
		places[look.Glyph] = uint8(i)
	}
	return places
}()

func (p *problem) Legend() games.Legend {
	looks := make([]games.Look, 2*len(dryLooks))
	for i, look := range dryLooks {
		if jump, ok := p.mine.jumps[cell(look.Glyph)]; ok {
			look.Name = fmt.Sprintf("trampoline to %c", p.mine.cells[jump.target])
		}
		looks[i] = look
		looks[len(dryLooks)+i] = submerged(look)
	}
	return games.Legend{Width: p.mine.width, Height: p.mine.height, Looks: looks}
}

// submerged returns the underwater version of a look. The robot, the open lift and
// trampolines keep their bright backgrounds.
func submerged(look games.Look) games.Look {
	look.Name += ", under water"
	switch c := cell(look.Glyph); {
	case c == robot, c == openLift, firstTrampoline <= c && c <= lastTrampoline:
	case c == earth:
		look.Ink = 0x7fb8dc
		look.Ground = 0x2a6fa8
	case c == wall:
		look.Ink = 0xbccdf0
		look.Ground = 0x7f9bd6
	default:
		look.Ground = water
	}
	return look
}
