package screen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestATapeIsAlwaysAtItsOwnInputs(t *testing.T) {
	subject := mine(t, field(100, 100))
	random := rand.New(rand.NewPCG(1, 0))
	tape := newTape(subject.Problem.NewScene(), subject.Problem.Legend())
	tape.most = 4
	// Each mark is kept beside a copy that nothing else can reach.
	marks := []position{{}}
	copies := [][]games.Input{nil}
	var line []games.Input
	for at := range 2000 {
		switch i := random.IntN(len(marks)); random.IntN(5) {
		case 0:
			tape.seek(random.IntN(len(line)+20) - 10)
		case 1:
			marks = append(marks, tape.position())
			copies = append(copies, slices.Clone(line))
		case 2:
			tape.restore(marks[i])
			line = slices.Clone(copies[i])
		default:
			for range random.IntN(40) {
				input := games.Input(random.IntN(4))
				if tape.at == len(line) || line[tape.at] != input {
					line = append(line[:tape.at], input)
				}
				if err := tape.play(input); err != nil {
					t.Fatal(err)
				}
			}
		}
		played := inputsOf(t, subject, string(tape.scene.Answer()))
		if !slices.Equal(tape.inputs, line) || !slices.Equal(played, line[:tape.at]) || len(tape.checkpoints) > tape.most {
			t.Fatalf("step %d: with %d checkpoints, the scene has had\n%v\nwant the first %d of\n%v", at, len(tape.checkpoints), played, tape.at, line)
		}
	}
	if tape.stride == shortestStride {
		t.Error("the checkpoints were never thinned")
	}
}

func TestAHugeBoardGetsFewCheckpoints(t *testing.T) {
	tape := newTape(&sketch{}, games.Legend{Width: 1000, Height: 1000})
	if err := tape.load(slices.Repeat([]games.Input{1}, 10_000)); err != nil || len(tape.checkpoints) > 40 {
		t.Errorf("there are %d checkpoints, and the error %v", len(tape.checkpoints), err)
	}
}
