package screen

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A timeline is a list of inputs with a current place. It keeps a scene as a checkpoint every
// stride inputs, and doubles stride as the list grows, so its memory is bounded.
type timeline struct {
	// Elements of inputs are never overwritten, so positions may share the slice.
	inputs []games.Input
	// scene is the game after inputs[:at].
	at    int
	scene games.Scene
	// checkpoints[i] is the game after i*stride inputs.
	checkpoints             []games.Scene
	stride, checkpointLimit int
	// reached, unless it is nil, is called after each input that is new to the timeline.
	reached func()
}

// A position is a list of inputs and a place in that list.
type position struct {
	inputs []games.Input
	at     int
}

const (
	minStride       = 16
	checkpointBytes = 48 << 20
	maxCheckpoints  = 256
)

func newTimeline(scene games.Scene, legend games.Legend) *timeline {
	// A scene is taken to cost about a byte and a half for each cell.
	checkpointLimit := min(maxCheckpoints, max(4, checkpointBytes/(1+legend.Width*legend.Height*3/2)))
	return &timeline{scene: scene, checkpoints: []games.Scene{scene.Clone()}, stride: minStride, checkpointLimit: checkpointLimit}
}

func (t *timeline) position() position { return position{slices.Clip(t.inputs), t.at} }

func (t *timeline) atEnd() bool { return t.at == len(t.inputs) }

// seek goes to a place, or to the nearer end if the place is out of range.
func (t *timeline) seek(to int) {
	to = max(0, min(to, len(t.inputs)))
	if nearest := min(to/t.stride, len(t.checkpoints)-1); to < t.at || nearest*t.stride > t.at {
		t.scene = t.checkpoints[nearest].Clone()
		t.at = nearest * t.stride
	}
	for t.at < to {
		_ = t.scene.Play(t.inputs[t.at]) // The game accepted this input when it was added.
		t.advance()
	}
}

func (t *timeline) advance() {
	t.at++
	if t.at < len(t.checkpoints)*t.stride {
		return
	}
	t.checkpoints = append(t.checkpoints, t.scene.Clone())
	if len(t.checkpoints) > t.checkpointLimit {
		kept := (len(t.checkpoints) + 1) / 2
		for i := range kept {
			t.checkpoints[i] = t.checkpoints[2*i]
		}
		t.checkpoints = slices.Delete(t.checkpoints, kept, len(t.checkpoints))
		t.stride = 2 * t.stride
	}
}

// play makes an input. An input that differs from the next one in the timeline replaces all
// that follow.
func (t *timeline) play(input games.Input) error {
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

// cut drops the inputs after the current place.
func (t *timeline) cut() {
	if !t.atEnd() {
		t.inputs = slices.Clip(t.inputs[:t.at])
		t.checkpoints = slices.Delete(t.checkpoints, min(t.at/t.stride+1, len(t.checkpoints)), len(t.checkpoints))
	}
}

// branch keeps only the inputs that the timeline shares with the start of other.
func (t *timeline) branch(other []games.Input) {
	shared := 0
	for shared < min(len(other), len(t.inputs)) && other[shared] == t.inputs[shared] {
		shared++
	}
	t.seek(shared)
	t.cut()
}

// load replaces the inputs and seeks to their end, or stops before the first input that the
// game refuses.
func (t *timeline) load(inputs []games.Input) error {
	t.branch(inputs)
	for _, input := range inputs[t.at:] {
		if err := t.play(input); err != nil {
			return err
		}
	}
	return nil
}

// restore goes back to an earlier result of position.
func (t *timeline) restore(p position) {
	t.branch(p.inputs)
	t.inputs = p.inputs
	t.seek(p.at)
}
