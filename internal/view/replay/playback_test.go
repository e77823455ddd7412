package replay

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, game games.Game, file games.File) games.Problem {
	t.Helper()
	problem, err := game.Load(t.Context(), games.Source{File: file})
	check(t, err)
	return problem
}

func openHive(t *testing.T, game toygame.Hive, size int, answer string) *Playback {
	t.Helper()
	f, err := Open(t.Context(), game.Info(), load(t, game, toygame.Comb("comb", size, size)), []byte(answer))
	check(t, err)
	return f
}

// A still is all that a viewer shows of one frame.
type shown struct {
	games.Frame
	score string
}

// decode reads a chunk by the format in the API's manual.
func decode(t *testing.T, outline Outline, chunk Chunk) (stills []shown) {
	t.Helper()
	now := shown{Frame: games.Frame{Cells: make([]uint8, outline.Cells)}}
	at := func(p point) games.Point { return games.Point{X: p[0], Y: p[1]} }
	figures := map[string]games.Figure{"letter": games.Letter, "square": games.Square, "disc": games.Disc, "ring": games.Ring, "line": games.Line}
	for _, raw := range chunk.Frames {
		var d delta
		check(t, json.Unmarshal(raw, &d))
		now.Cells, now.Focus, now.Banner, now.score = slices.Clone(now.Cells), at(d.Focus), d.Banner, d.Score
		for runs, cells := d.Cells, now.Cells; len(runs) > 0; {
			skip, a := binary.Uvarint(runs)
			count, b := binary.Uvarint(runs[a:])
			copy(cells[skip:], runs[a+b:][:count])
			runs = runs[a+b:][count:]
			cells = cells[skip+count:]
		}
		if d.Shapes != nil {
			now.Shapes = nil
		}
		for _, s := range d.Shapes {
			ink, err := hex.DecodeString("00" + s.Ink[1:])
			check(t, err)
			now.Shapes = append(now.Shapes, games.Shape{
				Figure: figures[s.Figure], At: at(s.At), To: at(s.To), Size: s.Size, Ink: games.Colour(binary.BigEndian.Uint32(ink)), Text: s.Text,
			})
		}
		if d.Facts != nil {
			now.Facts = nil
		}
		for _, fact := range d.Facts {
			now.Facts = append(now.Facts, games.Fact{Label: fact[0], Value: fact[1]})
		}
		stills = append(stills, now)
	}
	return stills
}

// wander plays at random, and returns the answer and what was drawn on the way.
func wander(t *testing.T, game games.Info, problem games.Problem, random *rand.Rand) (answer []byte, stills []shown) {
	scene := problem.(games.Visible).NewScene()
	length := random.IntN(1500)
	for {
		var now shown
		scene.Draw(&now.Frame)
		if score, ok := scene.Score(); ok {
			now.score = game.FormatScore(score)
		}
		stills = append(stills, now)
		controls := scene.Controls()
		if len(controls) == 0 || len(stills) > length {
			return scene.Answer(), stills
		}
		check(t, scene.Play(controls[random.IntN(len(controls))].Input))
	}
}

func TestChunksDecodeToTheFramesDrawn(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(5, 0))
	try := func(game games.Game, file games.File) {
		problem := load(t, game, file)
		answer, want := wander(t, game.Info(), problem, random)
		f, err := Open(t.Context(), game.Info(), problem, answer)
		check(t, err)
		outline := f.Outline()
		if outline.Last != len(want)-1 || outline.Fault != "" {
			t.Fatalf("%s: %d frames became %+v", file.Name, len(want), outline)
		}
		for _, from := range []int{0, outline.Last, random.IntN(len(want)), random.IntN(len(want))} {
			every := max(1, random.IntN(40)-20)
			chunk, err := f.Chunk(t.Context(), from, every)
			check(t, err)
			for i, got := range decode(t, outline, chunk) {
				if n := min(outline.Last, from+i*every); !reflect.DeepEqual(got, want[n]) {
					t.Fatalf("%s, from %d by %d: frame %d is\n%+v, want\n%+v", file.Name, from, every, n, got, want[n])
				}
			}
		}
	}
	for range 12 {
		try(toygame.Hive{}, toygame.Comb("comb", 1+random.IntN(40), 1+random.IntN(40)))
	}
	for _, name := range []string{"cistern", "expedition", "geodes", "quarry", "thicket", "vaults"} {
		data, err := os.ReadFile("../../../examples/lifter/" + name + ".map")
		check(t, err)
		try(lifter.New(), games.File{Name: name + ".map", Data: data})
	}
}

func TestAnInvalidAnswerPlaysUpToItsFault(t *testing.T) {
	for answer, last := range map[string]int{"ffffff": 2, "s": 0, strings.Repeat("fs", minStride/2) + "s": minStride} {
		f := openHive(t, toygame.Hive{}, 3, answer)
		if outline := f.Outline(); outline.Last != last || !strings.Contains(outline.Fault, "does not end in the comb") {
			t.Errorf("%.9s: the last frame is %d, and the fault %q", answer, outline.Last, outline.Fault)
		}
		_, err := f.Chunk(t.Context(), last, 1)
		check(t, err)
		for _, bad := range [][2]int{{last + 1, 1}, {-1, 1}, {0, 0}, {0, math.MaxInt}} {
			if _, err := f.Chunk(t.Context(), bad[0], bad[1]); !errors.Is(err, ErrRange) {
				t.Errorf("from %d by %d: %v", bad[0], bad[1], err)
			}
		}
	}
}

func TestWorkAndMemoryAreBoundedOnAHugePlayback(t *testing.T) {
	draws := 0
	f := openHive(t, toygame.Hive{BeforeDraw: func(int) { draws++ }}, 1000, strings.Repeat("fs", 50_000))
	if held := len(f.checkpoints) * f.cells; held > checkpointCells || draws != 1 {
		t.Errorf("opening drew %d frames, and keeps %d cells", draws, held)
	}
	for _, every := range []int{1, maxStep} {
		draws = 0
		chunk, err := f.Chunk(t.Context(), 50_001, every)
		check(t, err)
		if draws != len(chunk.Frames) || draws*f.cells > maxDrawnCells || (draws-1)*every > maxChunkInputs {
			t.Errorf("by %d: %d frames took %d draws", every, len(chunk.Frames), draws)
		}
	}
}

// tampered is a problem whose frames are changed after they are drawn.
type tampered struct {
	games.Problem
	games.Visible
	change func(*games.Frame)
}

type tamperedScene struct {
	games.Scene
	change func(*games.Frame)
}

func (p tampered) NewScene() games.Scene   { return tamperedScene{p.Visible.NewScene(), p.change} }
func (s tamperedScene) Clone() games.Scene { return tamperedScene{s.Scene.Clone(), s.change} }

func (s tamperedScene) Draw(frame *games.Frame) {
	s.Scene.Draw(frame)
	s.change(frame)
}

func firstChunk(t *testing.T, change func(*games.Frame)) (Chunk, error) {
	problem := load(t, toygame.Hive{}, toygame.Comb("comb", 300, 300))
	f, err := Open(t.Context(), games.Info{}, tampered{problem, problem.(games.Visible), change}, []byte(strings.Repeat("fs", 50)))
	if err != nil {
		return Chunk{}, err
	}
	return f.Chunk(t.Context(), 0, 1)
}

func TestAChunkOfBusyFramesIsCutShort(t *testing.T) {
	noise := rand.NewChaCha8([32]byte{})
	chunk, err := firstChunk(t, func(frame *games.Frame) { _, _ = noise.Read(frame.Cells) })
	check(t, err)
	if size := len(slices.Concat(chunk.Frames...)); size > maxDeltaBytes+2*len(chunk.Frames[0])+1000 {
		t.Errorf("%d frames take %d bytes", len(chunk.Frames), size)
	}
}

func TestAGameThatDrawsBadly(t *testing.T) {
	for want, change := range map[string]func(*games.Frame){
		"": func(f *games.Frame) {
			f.Cells = nil
			f.Shapes = []games.Shape{{Size: math.NaN(), At: games.Point{X: math.Inf(1)}}}
		},
		"the game drew 5 cells":   func(f *games.Frame) { f.Cells = f.Cells[:5] },
		"the game panicked: oops": func(*games.Frame) { panic("oops") },
		"the game panicked: late": func(f *games.Frame) {
			if f.Focus.X > 0 {
				panic("late")
			}
		},
	} {
		if _, err := firstChunk(t, change); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWorkStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	latest := 0
	game := toygame.Hive{BeforeDraw: func(flights int) {
		latest = flights
		if flights == 1 {
			cancel()
		}
	}}
	if _, err := openHive(t, game, 3, "fsfsfs").Chunk(ctx, 0, 1); !errors.Is(err, context.Canceled) || latest != 1 {
		t.Errorf("drawing went on to frame %d: %v", latest, err)
	}
	if _, err := Open(ctx, game.Info(), load(t, game, toygame.Comb("comb", 3, 3)), []byte("fs")); !errors.Is(err, context.Canceled) {
		t.Errorf("opening: %v", err)
	}
}
