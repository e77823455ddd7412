package galaxy

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// Screens range from a few points to hundreds across, so each is scaled to fit the board.
const (
	boardWidth, boardHeight = 384, 288
	closest                 = 16
	// The view moves by so many cells at a time, so that a small change leaves it still.
	viewStep = 32
)

// inks are for the images from the front. Those further back have the last.
var inks = [...]games.Colour{0xffffff, 0xffb347, 0x3f8fd8, 0x7a4fb0, 0x2f7f5f, 0x9a4048, 0x4a5060}

func (*problem) Legend() games.Legend { return games.Legend{Width: boardWidth, Height: boardHeight} }

func (*problem) Inputs(answer []byte) ([]games.Input, error) { return readClicks[games.Input](answer) }

func (p *problem) NewScene() games.Scene {
	return &scene{problem: p, moment: p.begin(), images: p.opening, view: viewOf(p.opening)}
}

type scene struct {
	problem *problem
	moment
	made   []click
	images []image
	view   view
	banner string
}

// Play keeps the last images in sight if the click brings none.
func (s *scene) Play(input games.Input) error {
	c := click(input)
	next, data, trouble := s.problem.play(context.Background(), s.moment, c, withData)
	var images []image
	switch {
	case trouble != nil:
		// The judge does not look at images, so a fault in those breaks no rule.
		var err error
		if next, _, err = s.problem.play(context.Background(), s.moment, c, stateOnly); err != nil {
			return err
		}
	case !next.asking:
		images, trouble = imagesIn(data)
	}
	s.moment = next
	s.made = append(slices.Clip(s.made), c)
	switch {
	case trouble != nil:
		s.banner = "Nothing can be drawn: " + trouble.Error()
	case s.asking:
		s.banner = fmt.Sprintf("The program asks the contest's server %.200s. That is never sent, so the game ends here.", data)
	default:
		s.images, s.view, s.banner = images, viewOf(images), ""
	}
	return nil
}

func (s *scene) Draw(frame *games.Frame) {
	*frame = games.Frame{
		Shapes: frame.Shapes[:0], Focus: games.Point{X: boardWidth / 2, Y: boardHeight / 2}, Banner: s.banner,
		Facts: append(frame.Facts[:0],
			games.Fact{Label: "keys", Value: strconv.Itoa(s.keys)},
			games.Fact{Label: "progress", Value: strconv.Itoa(s.progress())},
			games.Fact{Label: "clicks", Value: strconv.Itoa(s.clicks)}),
	}
	if len(s.made) > 0 {
		frame.Facts = append(frame.Facts, games.Fact{Label: "last click", Value: s.made[len(s.made)-1].String()})
	}
	frame.Facts = append(frame.Facts, games.Fact{Label: "state", Value: shortened(s.state.String())})
	for layer, im := range slices.Backward(s.images) {
		for _, p := range im.points {
			frame.Shapes = append(frame.Shapes, games.Shape{Figure: games.Square, At: s.view.place(p), Size: s.view.scale, Ink: inks[min(layer, len(inks)-1)]})
		}
	}
}

func shortened(text string) string {
	const kept = 30
	if len(text) <= 2*kept+3 {
		return text
	}
	return text[:kept] + "..." + text[len(text)-kept:]
}

func (s *scene) Click(at games.Point) (games.Input, bool) {
	x := math.Round((at.X - s.view.origin.X) / s.view.scale)
	y := math.Round((at.Y - s.view.origin.Y) / s.view.scale)
	if !(max(math.Abs(x), math.Abs(y)) <= math.MaxInt32) {
		return 0, false
	}
	c, ok := clickOn(point{int64(x), int64(y)})
	return games.Input(c), ok && !s.asking
}

func (*scene) Controls() []games.Control { return nil }

func (s *scene) Answer() []byte { return writeClicks(s.made) }

func (s *scene) Score() (int64, bool) { return s.score(), true }

func (s *scene) Clone() games.Scene { return new(*s) }

// A view places the program's points on the board.
type view struct {
	origin games.Point
	scale  float64
}

func (v view) place(p point) games.Point {
	return games.Point{X: v.origin.X + v.scale*float64(p.x), Y: v.origin.Y + v.scale*float64(p.y)}
}

// viewOf shows all the images, and the program's origin.
func viewOf(images []image) view {
	var left, top, right, bottom float64
	for _, im := range images {
		if len(im.points) > 0 {
			least, most := im.box()
			left = min(left, float64(least.x))
			top = min(top, float64(least.y))
			right = max(right, float64(most.x))
			bottom = max(bottom, float64(most.y))
		}
	}
	scale := float64(closest)
	for scale*(right-left+1) > boardWidth-viewStep || scale*(bottom-top+1) > boardHeight-viewStep {
		scale /= 2
	}
	shift := func(low, high float64) float64 { return viewStep * math.Round(scale*(low+high)/2/viewStep) }
	return view{games.Point{X: boardWidth/2 - shift(left, right), Y: boardHeight/2 - shift(top, bottom)}, scale}
}
