package blindlifter

import (
	"bytes"
	"errors"

	"github.com/evofarm/evofarm/games"
)

type simulator struct {
	lifter      games.Simulator
	abortWeight float32
}

func (p problem) NewSimulator(weights games.Weights) games.Simulator {
	last := len(weights.Moves) - 1
	return simulator{
		lifter:      p.Problem.(games.Playable).NewSimulator(games.Weights{Moves: weights.Moves[:last]}),
		abortWeight: float32(weights.Moves[last]),
	}
}

func (sim simulator) Start() games.State {
	return &state{lifter: sim.lifter.Start(), abortWeight: sim.abortWeight}
}

func (sim simulator) Restore(snapshot []byte) (games.State, error) {
	if len(snapshot) == 0 || snapshot[0] > 1 {
		return nil, errors.New("the snapshot is damaged")
	}
	restored, err := sim.lifter.Restore(snapshot[1:])
	if err != nil {
		return nil, err
	}
	return &state{lifter: restored, abortWeight: sim.abortWeight, aborted: snapshot[0] == 1}, nil
}

func (sim simulator) Answer(trace []games.Move) []byte {
	last := len(trace) - 1
	if last < 0 || trace[last] != abort {
		return sim.lifter.Answer(trace)
	}
	return append(bytes.TrimSpace(sim.lifter.Answer(trace[:last])), "A\n"...)
}

func (sim simulator) Trace(answer []byte) ([]games.Move, error) {
	trace, err := sim.lifter.Trace(answer)
	if err != nil {
		return trace, err
	}
	end := sim.lifter.Start()
	for _, move := range trace {
		end.Apply(move)
	}
	if !end.Done() && bytes.ContainsRune(games.PlainText(answer), 'A') {
		trace = append(trace, abort)
	}
	return trace, nil
}

func (sim simulator) StateBytes() int { return sim.lifter.(games.Sized).StateBytes() }
