// Brainwall is evofarm with one game: Brain Wall, of the ICFP contest 2021, without bonuses.
// It shows hard constraints, and a search that passes through invalid answers.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(brainwall{}) }

type brainwall struct{}

func (brainwall) Info() games.Info {
	return games.Info{Name: "brainwall", Rules: 1, Direction: games.Minimise, AnswerEnding: ".pose"}
}

func (brainwall) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".json")
}

type problem struct {
	hole   *hole
	figure []point
	edges  []edge
	// edgesAt lists the edges of each vertex.
	edgesAt [][]int
}

// An edge joins two vertices. It may be from shortest to longest, whose exact squares are leastSquared and mostSquared.
type edge struct {
	a, b, leastSquared, mostSquared int
	shortest, longest               float64
}

func (e *edge) other(vertex int) int { return e.a + e.b - vertex }

func (brainwall) Load(_ context.Context, source games.Source) (games.Problem, error) {
	var file struct {
		Hole    []point
		Figure  struct{ Edges, Vertices []point }
		Epsilon *uint32
	}
	if err := json.Unmarshal(games.PlainText(source.File.Data), &file); err != nil {
		return nil, explain(err, source.File.Data)
	}
	if len(file.Hole) < 3 || len(file.Figure.Vertices) == 0 || file.Epsilon == nil {
		return nil, errors.New(`it needs a "hole" of three corners or more, a "figure" with "vertices", and an "epsilon"`)
	}
	p := &problem{hole: newHole(file.Hole), figure: file.Figure.Vertices, edgesAt: make([][]int, len(file.Figure.Vertices))}
	for i, corner := range file.Hole {
		if corner == p.hole.corner(i+1) {
			return nil, fmt.Errorf("the hole has the corner [%d, %d] twice in a row", corner.x, corner.y)
		}
	}
	for i, ends := range file.Figure.Edges {
		a, b := ends.x, ends.y
		if min(a, b) < 0 || max(a, b) >= len(p.figure) || a == b {
			return nil, fmt.Errorf("edge %d does not join two of the vertices 0 to %d", i, len(p.figure)-1)
		}
		old := p.figure[a].to(p.figure[b]).squared()
		play := old * int(*file.Epsilon) / 1_000_000
		p.edges = append(p.edges, edge{a, b, old - play, old + play, math.Sqrt(float64(max(0, old-play))), math.Sqrt(float64(old + play))})
		p.edgesAt[a], p.edgesAt[b] = append(p.edgesAt[a], i), append(p.edgesAt[b], i)
	}
	return p, nil
}

// explain puts an error of package json in a user's words.
func explain(err error, data []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(games.PlainText(data)[:syntax.Offset], []byte("\n")), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the whole file"), wrong.Value)
	}
	return err
}

// maxCoordinate keeps products of coordinates within an int.
const maxCoordinate = 10_000

func (p *point) UnmarshalJSON(data []byte) error {
	var pair []*int
	err := json.Unmarshal(data, &pair)
	if err != nil || len(pair) != 2 || slices.Contains(pair, nil) || max(*pair[0], *pair[1]) > maxCoordinate || min(*pair[0], *pair[1]) < -maxCoordinate {
		return fmt.Errorf("%.40q is not a pair of whole numbers, within %d of 0", data, maxCoordinate)
	}
	*p = point{*pair[0], *pair[1]}
	return nil
}

func (p *problem) readPose(answer []byte) ([]point, error) {
	var file struct {
		Vertices []point
		Bonuses  []json.RawMessage
	}
	if err := json.Unmarshal(games.PlainText(answer), &file); err != nil {
		return nil, games.Invalid("%v", explain(err, answer))
	}
	if len(file.Vertices) != len(p.figure) || len(file.Bonuses) > 0 {
		return nil, games.Invalid(`it has %d "vertices" and %d "bonuses", and must have %d and 0`, len(file.Vertices), len(file.Bonuses), len(p.figure))
	}
	return file.Vertices, nil
}

func (p *problem) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	at, err := p.readPose(answer)
	if err != nil {
		return verdict, err
	}
	for i, place := range at {
		if p.hole.clearance(place) < 0 {
			return verdict, games.Invalid("vertex %d is outside the hole", i)
		}
	}
	for _, e := range p.edges {
		if length := at[e.a].to(at[e.b]).squared(); length < e.leastSquared || length > e.mostSquared {
			return verdict, games.Invalid("edge %d-%d has the squared length %d, which is not from %d to %d", e.a, e.b, length, e.leastSquared, e.mostSquared)
		}
		if p.hole.breach(at[e.a], at[e.b]) > 0 {
			return verdict, games.Invalid("edge %d-%d leaves the hole", e.a, e.b)
		}
	}
	for _, corner := range p.hole.corners {
		verdict.Score += int64(nearest(at, corner))
	}
	return verdict, nil
}

// nearest is the squared distance from a corner to the nearest of some points.
func nearest(points []point, corner point) int {
	least := math.MaxInt
	for _, p := range points {
		least = min(least, corner.to(p).squared())
	}
	return least
}
