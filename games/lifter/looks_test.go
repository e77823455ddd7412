package lifter

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

func channels(c games.Colour) (red, green, blue int) {
	return int(c >> 16), int(c >> 8 & 0xff), int(c & 0xff)
}

func TestWaterIsBlueAndHidesNothing(t *testing.T) {
	wet := func(c cell) games.Colour { return submerged(dryLooks[lookOf[c]]).Ground }
	for _, c := range []cell{empty, earth, wall, rock, horock, lambda, razor, beard, lift, firstTarget} {
		if red, green, blue := channels(wet(c)); blue < max(red, green)+50 {
			t.Errorf("under water, %q is on %06x, which is not plainly blue", c, wet(c))
		}
	}
	brightness := func(c cell) int {
		red, green, blue := channels(wet(c))
		return (3*red + 6*green + blue) / 10
	}
	if e, s, w := brightness(empty), brightness(earth), brightness(wall); s < e+40 || w < s+40 {
		t.Errorf("under water, empty, earth and wall have the brightnesses %d, %d and %d", e, s, w)
	}
	if dry := dryLooks[lookOf[robot]].Ground; wet(robot) != dry {
		t.Errorf("the robot is %06x, but %06x under water", dry, wet(robot))
	}
}
