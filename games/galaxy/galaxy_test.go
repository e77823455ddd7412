package galaxy

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestContract(t *testing.T) {
	testenv.Slow(t)
	example := readFile(t, examplePath)
	gametest.Run(t, New(),
		games.File{Name: "fireflies.txt", Data: []byte(example)},
		games.File{Name: "asking.txt", Data: []byte(requestingProgram)})
}

// requestingProgram makes a request at every click, with the click as its state.
const requestingProgram = "galaxy = ap t ap ap b ap cons 1 ap ap c cons ap ap cons ap ap cons 0 nil nil"

const allFireflies = "-6 -3\n(-1, 4)\r\n\n# a miss\n0 0\n4,0\n-4 -4\n1 3\n6 -1"

func TestVerdicts(t *testing.T) {
	example := readFile(t, examplePath)
	for _, c := range []struct {
		program, answer string
		score           int64
		outcome, fault  string
	}{
		{program: example},
		{program: example, answer: "-6 -3", score: 5*progressPoints - 1},
		{program: example, answer: allFireflies, score: keyPoints + 16*progressPoints - 7, outcome: "1 key"},
		{program: "start: [1,[5],0,[]]\n" + example, answer: "6 -1", score: keyPoints + 16*progressPoints - 1, outcome: "1 key"},
		{program: example, answer: "0 0\n1", fault: "line 2: a click is x and y"},
		{program: example, answer: "32768 0", fault: "line 1: a click is x and y"},
		{program: example, answer: strings.Repeat("0 0\n", maxClicks+1), fault: "line 10000: an answer may have 9999 clicks"},
		{program: requestingProgram, answer: "1 1", score: -1},
		{program: requestingProgram, answer: "1 1\n1 1", fault: "click 2 comes after a request"},
		// The new state is 1 divided by the click's x.
		{program: "galaxy = ap t ap ap b ap cons 0 ap ap c ap ap b cons ap ap b ap div 1 car ap ap cons nil nil", answer: "1 1\n0 1", fault: "fails on click 2, at 0 1: 1 is divided by zero"},
	} {
		verdict, err := load(t, c.program).Judge(t.Context(), []byte(c.answer))
		if c.fault != "" {
			wantError(t, err, c.fault)
			if !errors.Is(err, games.ErrInvalid) {
				t.Errorf("%v is not an ErrInvalid", err)
			}
		} else if err != nil || verdict.Score != c.score || verdict.Outcome != c.outcome {
			t.Errorf("%q gets %+v, %v; want %d, %q", c.answer, verdict, err, c.score, c.outcome)
		}
	}
}

func goldenClicks(tb testing.TB, sequence string) (clicks []click) {
	_, queries := goldenQueries(tb)
	for line := range strings.Lines(queries[sequence]) {
		var q struct{ Event struct{ Pair [2]int64 } }
		check(tb, json.Unmarshal([]byte(line), &q))
		c, _ := clickOn(point{q.Event.Pair[0], q.Event.Pair[1]})
		clicks = append(clicks, c)
	}
	return clicks
}

// For each click of a known solution, one of the choices must have the same effect.
func TestTheChoicesLeadToBothKeys(t *testing.T) {
	testenv.Slow(t)
	p := load(t, readFile(t, sharedPath(t, "galaxy.txt")))
	simulator := p.NewSimulator(New().Info().DefaultWeights())
	now := simulator.Start()
	wanted := simulator.Start()
	tried := simulator.Start()
	var trace []games.Move
	follow := func(clicks []click) {
		for _, c := range clicks {
			wanted.CopyFrom(now)
			wanted.Apply(games.Move(c))
			// Try the known click first, if it is a choice, because other choices may be slow.
			choices := now.Choices(nil)
			first := max(0, slices.IndexFunc(choices, func(choice games.Choice) bool { return click(choice.Move) == c }))
			i := slices.IndexFunc(choices[first:], func(choice games.Choice) bool {
				tried.CopyFrom(now)
				tried.Apply(choice.Move)
				return tried.Hash() == wanted.Hash()
			})
			if i < 0 {
				t.Fatalf("after %d clicks, none of %d choices does what %s does", len(trace), len(choices), c)
			}
			now.CopyFrom(tried)
			trace = append(trace, choices[first+i].Move)
		}
	}
	follow(slices.Concat(goldenClicks(t, "boot"), goldenClicks(t, "tictactoe-full"), goldenClicks(t, "memory-full")))
	// A game that is won gives nothing more.
	follow(goldenClicks(t, "memory-full")[:4])

	verdict, err := p.Judge(t.Context(), simulator.Answer(trace))
	want := int64(2*keyPoints + 16*progressPoints - len(trace))
	if score, _ := now.Score(); err != nil || score != want || verdict.Score != want || verdict.Outcome != "2 keys" {
		t.Errorf("the state has %d and the judge gives %+v, %v; want %d", score, verdict, err, want)
	}
}

func TestASlowClickEndsASearchsGameButNotTheJudges(t *testing.T) {
	testenv.Slow(t)
	// The new state is down applied to a million times the click's x, or 0 if that is negative.
	p := load(t, library+`scaled = ap ap s ap ap c ap ap c lt 0 0 ap mul 1000000
galaxy = ap t ap ap b ap cons 0 ap ap c ap ap b cons ap ap b down ap ap b scaled car ap ap cons nil nil`)
	slow, _ := clickOn(point{searchLimits().steps/1_000_000 + 1, 0})
	state := p.NewSimulator(New().Info().DefaultWeights()).Start()
	state.Apply(games.Move(slow))
	if _, ok := state.Score(); ok || !state.Done() {
		t.Error("the search goes on")
	}
	_, err := p.Judge(t.Context(), writeClicks([]click{slow}))
	check(t, err)
}

func TestAClickOnAShapeIsAClickOnItsPoint(t *testing.T) {
	scene := load(t, readFile(t, examplePath)).NewScene()
	var frame games.Frame
	for range 6 {
		scene.Draw(&frame)
		front := frame.Shapes[len(frame.Shapes)-1]
		input, ok := scene.(games.Clickable).Click(games.Point{X: front.At.X + 0.45*front.Size, Y: front.At.Y - 0.45*front.Size})
		if !ok || front.Ink == frame.Shapes[0].Ink {
			t.Fatalf("the front shape %+v cannot be clicked, or has the colour of the back one", front)
		}
		check(t, scene.Play(input))
	}
	if got := string(scene.Answer()); got != "-6 -3\n-1 4\n4 0\n-4 -4\n1 3\n6 -1\n" {
		t.Errorf("the answer is %q", got)
	}
}

func TestARequestIsShown(t *testing.T) {
	scene := load(t, requestingProgram).NewScene()
	check(t, scene.Play(0))
	var frame games.Frame
	scene.Draw(&frame)
	if !strings.Contains(frame.Banner, "server [0]") {
		t.Errorf("the banner is %q", frame.Banner)
	}
}

func TestRecognise(t *testing.T) {
	for text, want := range map[string]bool{
		"start: []\r\n:1 = ap ap":  true,
		"galaxy = t":               true,
		"#####\n#R\\L#\n#####":     false,
		"time = 5\n# a = ap b c\n": false,
	} {
		if New().Recognise(games.File{Data: []byte(text)}) != want {
			t.Errorf("recognising %q is not %t", text, want)
		}
	}
}
