package screen

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A tape is a line of inputs that can be wound to any moment. It keeps a scene
// every so many inputs, and fewer as the line grows, so its memory is bounded.
type tape struct {
	// What is in inputs is never overwritten, so positions may share it.
	inputs []games.Input
	// scene has had the first at inputs.
	at    int
	scene games.Scene
	// checkpoints[i] has had i*stride inputs.
	checkpoints  []games.Scene
	stride, most int
	// reached, unless it is nil, is called after each input that is new to the line.
	reached func()
}

// A position is a moment on a line of inputs.
type position struct {
	inputs []games.Input
	at     int
}

const (
	shortestStride  = 16
	checkpointBytes = 48 << 20
	mostCheckpoints = 256
)

func newTape(scene games.Scene, legend games.Legend) *tape {
	// A scene is taken to cost about a byte and a half for each cell.
	most := min(mostCheckpoints, max(4, checkpointBytes/(1+legend.Width*legend.Height*3/2)))
	return &tape{scene: scene, checkpoints: []games.Scene{scene.Clone()}, stride: shortestStride, most: most}
}

func (t *tape) position() position { return position{slices.Clip(t.inputs), t.at} }

func (t *tape) atEnd() bool { return t.at == len(t.inputs) }

// seek winds to the nearest moment that the line has.
func (t *tape) seek(to int) {
	to = max(0, min(to, len(t.inputs)))
	if nearest := min(to/t.stride, len(t.checkpoints)-1); to < t.at || nearest*t.stride > t.at {
		t.scene = t.checkpoints[nearest].Clone()
		t.at = nearest * t.stride
	}
	for t.at < to {
		_ = t.scene.Play(t.inputs[t.at]) // The game took it when it joined the line.
		t.advance()
	}
}

func (t *tape) advance() {
	t.at++
	if t.at < len(t.checkpoints)*t.stride {
		return
	}
	t.checkpoints = append(t.checkpoints, t.scene.Clone())
	if len(t.checkpoints) > t.most {
		kept := (len(t.checkpoints) + 1) / 2
		for i := range kept {
			t.checkpoints[i] = t.checkpoints[2*i]
		}
		t.checkpoints = slices.Delete(t.checkpoints, kept, len(t.checkpoints))
		t.stride = 2 * t.stride
	}
}

// play makes an input. Unless it is the one that came next anyway, it ends the line.
func (t *tape) play(input games.Input) error {
	if err := t.scene.Play(input); err != nil {
		return err
	}
	if !t.atEnd() && t.inputs[t.at] == input {
		t.advance()
		return nil
	}
	t.cut()
	t.inputs = append(t.inputs, input)
	t.advance()
	if t.reached != nil {
		t.reached()
	}
	return nil
}

// cut forgets what comes after this moment.
func (t *tape) cut() {
	if !t.atEnd() {
		t.inputs = slices.Clip(t.inputs[:t.at])
		t.checkpoints = slices.Delete(t.checkpoints, min(t.at/t.stride+1, len(t.checkpoints)), len(t.checkpoints))
	}
}

// branch winds to where another line parts from this one, and ends this one there.
func (t *tape) branch(other []games.Input) {
	shared := 0
	for shared < min(len(other), len(t.inputs)) && other[shared] == t.inputs[shared] {
		shared++
	}
	t.seek(shared)
	t.cut()
}

// load replaces the line and winds to its end, which is before the first input
// that the game refuses.
func (t *tape) load(inputs []games.Input) error {
	t.branch(inputs)
	for _, input := range inputs[t.at:] {
		if err := t.play(input); err != nil {
			return err
		}
	}
	return nil
}

// restore goes back to an earlier result of position.
func (t *tape) restore(p position) {
	t.branch(p.inputs)
	t.inputs = p.inputs
	t.seek(p.at)
}
