package screen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestATimelineIsAlwaysAtItsOwnInputs(t *testing.T) {
	subject := mine(t, field(100, 100))
	random := rand.New(rand.NewPCG(1, 0))
	timeline := newTimeline(subject.Problem.NewScene(), subject.Problem.Legend())
	timeline.checkpointLimit = 4
	// Each mark is kept beside a copy that nothing else can reach.
	marks := []position{{}}
	copies := [][]games.Input{nil}
	var line []games.Input
	for at := range 2000 {
		switch i := random.IntN(len(marks)); random.IntN(5) {
		case 0:
			timeline.seek(random.IntN(len(line)+20) - 10)
		case 1:
			marks = append(marks, timeline.position())
			copies = append(copies, slices.Clone(line))
		case 2:
			timeline.restore(marks[i])
			line = slices.Clone(copies[i])
		default:
			for range random.IntN(40) {
				input := games.Input(random.IntN(4))
				if timeline.at == len(line) || line[timeline.at] != input {
					line = append(line[:timeline.at], input)
				}
				if err := timeline.play(input); err != nil {
					t.Fatal(err)
				}
			}
		}
		played := inputsOf(t, subject, string(timeline.scene.Answer()))
		if !slices.Equal(timeline.inputs, line) || !slices.Equal(played, line[:timeline.at]) || len(timeline.checkpoints) > timeline.checkpointLimit {
			t.Fatalf("step %d: with %d checkpoints, the scene has had\n%v\nwant the first %d of\n%v", at, len(timeline.checkpoints), played, timeline.at, line)
		}
	}
	if timeline.stride == minStride {
		t.Error("the checkpoints were never thinned")
	}
}

func TestAHugeBoardGetsFewCheckpoints(t *testing.T) {
	timeline := newTimeline(&sketch{}, games.Legend{Width: 1000, Height: 1000})
	if err := timeline.load(slices.Repeat([]games.Input{1}, 10_000)); err != nil || len(timeline.checkpoints) > 40 {
		t.Errorf("there are %d checkpoints, and the error %v", len(timeline.checkpoints), err)
	}
}
