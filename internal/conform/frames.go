package conform

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/evofarm/evofarm/games"
)

const (
	maxLooks              = 256
	white    games.Colour = 0xffffff
)

func checkLegend(legend games.Legend) error {
	if legend.Width < 1 || legend.Height < 1 {
		return fmt.Errorf("it is %d by %d cells; even a game of shapes needs a size", legend.Width, legend.Height)
	}
	if len(legend.Looks) > maxLooks {
		return fmt.Errorf("it has %d looks, and may have %d", len(legend.Looks), maxLooks)
	}
	for i, look := range legend.Looks {
		switch {
		case look.Name == "":
			return fmt.Errorf("look %d has no Name", i)
		case !isOneColumn(look.Glyph):
			return fmt.Errorf("the Glyph %q of %q is not one column wide", look.Glyph, look.Name)
		case look.Figure >= games.Line:
			return fmt.Errorf("the Figure %d of %q is not one for cells", look.Figure, look.Name)
		case max(look.Ink, look.Ground) > white:
			return fmt.Errorf("a colour of %q is not 0xRRGGBB", look.Name)
		}
	}
	return nil
}

func isOneColumn(char rune) bool {
	kind := width.LookupRune(char).Kind()
	return unicode.IsPrint(char) && !unicode.IsMark(char) && kind != width.EastAsianWide && kind != width.EastAsianFullwidth
}

func checkFrame(legend games.Legend, frame *games.Frame) error {
	if cells := len(frame.Cells); cells != 0 && cells != legend.Width*legend.Height {
		return fmt.Errorf("the frame has %d cells, but the legend is %d by %d", cells, legend.Width, legend.Height)
	}
	if i := slices.IndexFunc(frame.Cells, func(look uint8) bool { return int(look) >= len(legend.Looks) }); i >= 0 {
		return fmt.Errorf("cell %d has look %d, but the legend has only %d", i, frame.Cells[i], len(legend.Looks))
	}
	if at := frame.Focus; !(at.X >= -1 && at.X <= float64(legend.Width) && at.Y >= -1 && at.Y <= float64(legend.Height)) {
		return fmt.Errorf("the Focus %v is off the board", at)
	}
	for i, shape := range frame.Shapes {
		sum := shape.At.X + shape.At.Y + shape.To.X + shape.To.Y + shape.Size
		if math.IsNaN(sum) || math.IsInf(sum, 0) || shape.Size < 0 || shape.Figure > games.Box || shape.Ink > white {
			return fmt.Errorf("shape %d cannot be drawn: %+v", i, shape)
		}
	}
	if slices.ContainsFunc(frame.Facts, func(fact games.Fact) bool { return fact.Label == "" }) {
		return errors.New("a fact has no Label")
	}
	return nil
}

func sameFrame(a, b *games.Frame) bool {
	return bytes.Equal(a.Cells, b.Cells) && slices.Equal(a.Shapes, b.Shapes) && slices.Equal(a.Facts, b.Facts) &&
		slices.EqualFunc(a.Panel, b.Panel, slices.Equal) && a.Focus == b.Focus && a.Banner == b.Banner
}

var namedKeys = []string{"left", "right", "up", "down", "space", "enter"}

func checkControls(controls []games.Control) error {
	taken := map[string]bool{}
	for _, control := range controls {
		if len(control.Keys) == 0 || control.Help == "" {
			return fmt.Errorf("the control of input %d needs Keys and Help", control.Input)
		}
		for _, key := range control.Keys {
			char, size := utf8.DecodeRuneInString(key)
			single := size > 0 && size == len(key) && char != ' ' && unicode.IsPrint(char)
			switch {
			case !single && !slices.Contains(namedKeys, key):
				return fmt.Errorf("the key %q is neither a character nor one of %q", key, namedKeys)
			case single && strings.ContainsRune(games.ReservedKeys, char):
				return fmt.Errorf("the key %q is one of games.ReservedKeys", key)
			case taken[key]:
				return fmt.Errorf("the key %q is used twice", key)
			}
			taken[key] = true
		}
	}
	return nil
}
