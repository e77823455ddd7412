package screen

import (
	"context"
	"io"
	"math"
	"strings"

	"github.com/evofarm/evofarm/games"
)

const pageWidth, pageHeight = 80, 40

// FlipBook writes a playback as plain text: every frame, each with its facts and a rule below
// it. It stops before an input that the game refuses.
func FlipBook(ctx context.Context, out io.Writer, playback Playback) error {
	scene := playback.Problem.NewScene()
	p := newPrinter(playback.Subject)
	for played := 0; ; played++ {
		page := append(p.print(scene, math.MaxInt32, math.MaxInt32), strings.Repeat("-", pageWidth/2), "")
		if _, err := io.WriteString(out, strings.Join(page, "\n")); err != nil {
			return err
		}
		if more := played < len(playback.Inputs) && ctx.Err() == nil && scene.Play(playback.Inputs[played]) == nil; !more {
			return ctx.Err()
		}
	}
}

// A printer draws frames as plain lines.
type printer struct {
	info   games.Info
	camera camera
	frame  games.Frame
	panel  panel
}

func newPrinter(subject Subject) *printer {
	p := &printer{info: subject.Info, camera: camera{board: newBoard(subject.Problem.Legend()), zoomedByUser: true}}
	for i := range p.camera.board.looks {
		p.camera.board.looks[i].repeatsGlyph = false
	}
	return p
}

// print gives as much of the board around the focus as fits a size, and then the facts, the panel and any banner.
func (p *printer) print(scene games.Scene, width, height int) []string {
	scene.Draw(&p.frame)
	c := &p.camera
	c.width = min(width, pageWidth)
	c.height = min(height, pageHeight)
	c.hasCells = c.board.hasCells(&p.frame)
	c.zoom = zoomNarrow
	if !c.hasCells || c.board.Hexagonal {
		c.zoom = c.defaultZoom()
	}
	columns, rows := c.board.extent(c.zoom)
	c.aim(min(width, columns), min(height, rows), &p.frame)
	c.board.paint(&c.canvas, &p.frame, c.zoom)

	var facts []string
	for _, fact := range p.frame.Facts {
		facts = append(facts, fact.Label+" "+fact.Value)
	}
	if score, ok := scene.Score(); ok {
		facts = append(facts, "score "+p.info.FormatScore(score))
	}
	lines := append(c.lines(), flow(facts, width)...)
	p.panel.measure(p.frame.Panel)
	lines = append(lines, p.panel.lines(p.frame.Panel)...)
	if p.frame.Banner != "" {
		lines = append(lines, p.frame.Banner)
	}
	for i := c.height; i < len(lines); i++ {
		lines[i] = printable(lines[i])
	}
	return lines
}
