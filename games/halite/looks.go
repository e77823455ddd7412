package halite

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// A cell's look shows its owner by hue, its production by the brightness of the
// ground, and its strength by the figure and the brightness of the ink.
const (
	productionBands = 4
	strengthBands   = 9
	// bandWidth is the range of strength in each band. The first band holds only strength
	// 0.
	bandWidth = 32

	background games.Colour = 0x101217
	sand       games.Colour = 0xc9a96a
	white      games.Colour = 0xffffff
)

// playerColours is indexed by tag.
var playerColours = [maxPlayers + 1]struct {
	name   string
	colour games.Colour
}{
	{"neutral", 0x9aa1b0}, {"red", 0xff5a4f}, {"blue", 0x3fa2ff}, {"green", 0x4cd97b},
	{"yellow", 0xffcf3d}, {"violet", 0xc07bff}, {"cyan", 0x35e0dc},
}

// productionBand scales production so that maxProduction falls into the top band.
func productionBand(production, maxProduction uint8) int {
	return int(production) * productionBands / (int(maxProduction) + 1)
}

func lookOf(s site, productionBand int) uint8 {
	return uint8((int(s.owner)*productionBands+productionBand)*strengthBands + (int(s.strength)+bandWidth-1)/bandWidth)
}

func newLook(owner tag, production, strength int, maxProduction uint8) games.Look {
	// bound returns the lowest production that productionBand maps to band.
	bound := func(band int) int { return (band*(int(maxProduction)+1) + productionBands - 1) / productionBands }
	playerColour := playerColours[owner]
	look := games.Look{Name: fmt.Sprintf("%s, strength %s, production %s", playerColour.name,
		span(max(0, (strength-1)*bandWidth+1), min(maxStrength, strength*bandWidth)), span(bound(production), bound(production+1)-1))}
	if owner == neutral {
		look.Ground = mix(background, sand, 11*production)
		look.Ink = mix(look.Ground, playerColour.colour, 4+5*strength)
		look.Glyph = rune(" ..::++##"[strength])
		look.Figure = games.Square
	} else {
		look.Ground = mix(background, playerColour.colour, 24+9*production)
		look.Ink = mix(mix(look.Ground, playerColour.colour, min(100, 30+14*strength)), white, max(0, 18*(strength-4)))
		look.Glyph = rune('a' + owner - 1)
		look.Figure = games.Disc
		if strength > strengthBands/2 {
			look.Glyph = rune('A' + owner - 1)
			look.Figure = games.Square
		} else if strength == 1 {
			look.Figure = games.Ring
		}
	}
	if strength == 0 {
		look.Figure = games.Blank
	}
	return look
}

func span(lowest, highest int) string {
	if lowest >= highest {
		return fmt.Sprint(lowest)
	}
	return fmt.Sprintf("%d to %d", lowest, highest)
}

// mix returns the colour that is percent of the way from one colour to the other.
func mix(from, to games.Colour, percent int) (mixed games.Colour) {
	for shift := 0; shift < 24; shift += 8 {
		a := int(from >> shift & 0xff)
		b := int(to >> shift & 0xff)
		mixed |= games.Colour(a+(b-a)*percent/100) << shift
	}
	return mixed
}
