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
	boardWidth  = 384
	boardHeight = 288
	maxScale    = 16
	// The view moves in steps of this many cells, so that a small change in the images does
	// not move the view.
	viewStep = 32
)

// inks are the images' colours, from the front. Images further back use the last
// colour.
var inks = [...]games.Colour{0xffffff, 0xffb347, 0x3f8fd8, 0x7a4fb0, 0x2f7f5f, 0x9a4048, 0x4a5060}

func (*problem) Legend() games.Legend { return games.Legend{Width: boardWidth, Height: boardHeight} }

func (*problem) Inputs(answer []byte) ([]games.Input, error) { return readClicks[games.Input](answer) }

func (p *problem) NewScene() games.Scene {
	return &scene{problem: p, gameState: p.begin(), images: p.firstImages, view: viewOf(p.firstImages)}
}

type scene struct {
	problem *problem
	gameState
	made   []click
	images []image
	view   view
	banner string
}

// Play keeps showing the previous images if the click produces none.
func (s *scene) Play(input games.Input) error {
	c := click(input)
	next, data, drawErr := s.problem.play(context.Background(), s.gameState, c, withData)
	var images []image
	switch {
	case drawErr != nil:
		// The judge does not evaluate images, so an error in an image breaks no rule.
		var err error
		if next, _, err = s.problem.play(context.Background(), s.gameState, c, stateOnly); err != nil {
			return err
		}
	case !next.awaitsServer:
		images, drawErr = imagesIn(data)
	}
	s.gameState = next
	s.made = append(slices.Clip(s.made), c)
	switch {
	case drawErr != nil:
		s.banner = "Nothing can be drawn: " + drawErr.Error()
	case s.awaitsServer:
		s.banner = fmt.Sprintf("The program asks the contest's server %.200s. That is never sent, so the game ends here.", data)
	default:
		s.images = images
		s.view = viewOf(images)
		s.banner = ""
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
	return games.Input(c), ok && !s.awaitsServer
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
			low, high := im.box()
			left = min(left, float64(low.x))
			top = min(top, float64(low.y))
			right = max(right, float64(high.x))
			bottom = max(bottom, float64(high.y))
		}
	}
	scale := float64(maxScale)
	for scale*(right-left+1) > boardWidth-viewStep || scale*(bottom-top+1) > boardHeight-viewStep {
		scale /= 2
	}
	shift := func(low, high float64) float64 { return viewStep * math.Round(scale*(low+high)/2/viewStep) }
	return view{games.Point{X: boardWidth/2 - shift(left, right), Y: boardHeight/2 - shift(top, bottom)}, scale}
}
