package lifter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// The limits on a map. The contest's organisers spoke of 1000x1000.
const (
	maxSide  = 10_000
	maxCells = 16_000_000
)

var newline = []byte("\n")

// A section is a run of lines from a map file.
type section struct {
	text []byte
	// firstLine is the number of the section's first line in the file.
	firstLine int
}

// splitMap cuts a map file at the first empty line after the grid.
func splitMap(data []byte) (grid, metadata section) {
	text := games.PlainText(data)
	body := bytes.TrimLeft(text, "\n")
	grid.firstLine = 1 + len(text) - len(body)
	grid.text, metadata.text, _ = bytes.Cut(body, []byte("\n\n"))
	grid.text = bytes.TrimSuffix(grid.text, newline)
	metadata.firstLine = grid.firstLine + bytes.Count(grid.text, newline) + 2
	return grid, metadata
}

// A parser builds a mine.
type parser struct {
	*mine
	// topLine is the line of the file that holds the mine's top row.
	topLine int
	// jumpCells holds the places of each trampoline and target, in the order of the file.
	jumpCells map[cell][]place
	// links holds the last Trampoline line for each trampoline.
	links map[cell]link
	// ignored counts the lines of metadata that were skipped.
	ignored int
}

func parseMine(ctx context.Context, data []byte) (*mine, error) {
	grid, metadata := splitMap(data)
	p := parser{
		mine:      &mine{waterproof: 10, growth: 25, jumps: map[cell]jump{}},
		topLine:   grid.firstLine,
		jumpCells: map[cell][]place{},
		links:     map[cell]link{},
	}
	if err := p.measureGrid(grid.text); err != nil {
		return nil, err
	}
	if err := p.readGrid(ctx, grid.text); err != nil {
		return nil, err
	}
	if err := p.readMetadata(ctx, metadata); err != nil {
		return nil, err
	}
	if err := p.connectTrampolines(); err != nil {
		return nil, err
	}
	if p.ignored > maxWarnings {
		p.warnings = append(p.warnings, "ignored "+plural.Of(p.ignored-maxWarnings, "more line")+" of metadata")
	}
	return p.mine, nil
}

// measureGrid applies the limits before any memory is spent on the grid.
func (p *parser) measureGrid(text []byte) error {
	if len(text) == 0 {
		return errors.New("line 1: the map is empty")
	}
	for row := range bytes.SplitSeq(text, newline) {
		line := p.topLine + p.height
		p.width = max(p.width, len(row))
		p.height++
		switch {
		case p.width > maxSide:
			return fmt.Errorf("line %d: the row is %d cells wide; the limit is %d", line, p.width, maxSide)
		case p.height > maxSide:
			return fmt.Errorf("line %d: too many rows; the limit is %d", line, maxSide)
		case p.width*p.height > maxCells:
			return fmt.Errorf("line %d: the mine has reached %dx%d cells; the limit is %d in all", line, p.width, p.height, maxCells)
		}
	}
	p.up = place(p.width + 2)
	return nil
}

func (p *parser) readGrid(ctx context.Context, text []byte) error {
	p.cells = slices.Repeat([]cell{wall}, (p.width+2)*(p.height+2))
	y := p.height
	for row := range bytes.SplitSeq(text, newline) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.readRow(row, p.at(1, y)); err != nil {
			return err
		}
		y--
	}
	if p.robot == 0 {
		return fmt.Errorf("line %d: the grid that starts here has no robot (R); it ends at line %d", p.topLine, p.topLine+p.height-1)
	}
	return nil
}

func (p *parser) readRow(row []byte, first place) error {
	for x := range p.width {
		at := first + place(x)
		c := empty
		if x < len(row) {
			c = cell(row[x])
		}
		p.cells[at] = c
		switch {
		case !c.isValid():
			return fmt.Errorf("%s: %s", p.locate(at), explainBadCell(row, x))
		case c == robot && p.robot != 0:
			return fmt.Errorf("%s: a second robot; the first is at %s", p.locate(at), p.locate(p.robot))
		case c == robot:
			p.robot = at
		case c == lambda:
			p.lambdas++
		case c == horock:
			p.lambdas++
			p.horocks++
		case c == lift:
			p.lift = at
		case c.isTrampoline(), c.isTarget():
			p.jumpCells[c] = append(p.jumpCells[c], at)
		}
	}
	return nil
}

func explainBadCell(row []byte, x int) string {
	if words := leadingWords(row); len(words) > 0 && isMetadataKey(words[0]) {
		return "metadata inside the grid; put a line with nothing on it, not even spaces, between them"
	}
	switch char, size := utf8.DecodeRune(row[x:]); {
	case char == 'O':
		return "an open lift (O); a map starts with a closed one (L)"
	case char == '\t':
		return "a tab; empty cells are spaces"
	case char == utf8.RuneError && size == 1:
		return fmt.Sprintf("byte 0x%02X is not text", row[x])
	default:
		return fmt.Sprintf(`%q is not a cell; use a space, one of # . \ * @ ! W R L, A-I or 1-9`, char)
	}
}

func (p *parser) connectTrampolines() error {
	// The lists in spent are complete only after the first loop, so a second loop makes the
	// jumps.
	spent := map[cell][]place{}
	for name := firstTrampoline; name <= lastTrampoline; name++ {
		places := p.jumpCells[name]
		link, linked := p.links[name]
		targets := p.jumpCells[link.target]
		switch {
		case len(places) == 0:
			if linked {
				p.ignore(link.line, "ignored trampoline %c, which is not in the grid", name)
			}
		case !linked:
			return fmt.Errorf(`%s: trampoline %c has no target; add a line such as "Trampoline %[2]c targets 1"`, p.locate(places[0]), name)
		case len(targets) == 0:
			return fmt.Errorf("line %d: trampoline %c targets %c, which is not in the grid", link.line, name, link.target)
		case len(targets) > 1:
			return fmt.Errorf("%s: a second target %c; the first is at %s", p.locate(targets[1]), link.target, p.locate(targets[0]))
		default:
			spent[link.target] = append(spent[link.target], places...)
		}
	}
	for name, link := range p.links {
		if len(p.jumpCells[name]) > 0 {
			p.jumps[name] = jump{target: p.jumpCells[link.target][0], trampolines: spent[link.target]}
		}
	}
	return nil
}

// locate says where in the file a place is.
func (p *parser) locate(at place) string {
	return fmt.Sprintf("line %d, column %d", p.topLine+p.height-int(at/p.up), at%p.up)
}
