package galaxy

import (
	"errors"
	"fmt"
	"math"

	"github.com/evofarm/evofarm/games"
)

type simulator struct {
	*problem
	weights      games.Weights
	firstTargets []target
}

func (p *problem) NewSimulator(weights games.Weights) games.Simulator {
	return &simulator{p, weights, targetsIn(p.firstImages)}
}

func (s *simulator) Start() games.State {
	at := s.cache.intern(s.program.start)
	return &state{simulator: s, scoreState: scoreState{stateSummary: at.stateSummary}, at: at}
}

func (*simulator) Answer(trace []games.Move) []byte { return writeClicks(trace) }

func (*simulator) Trace(answer []byte) ([]games.Move, error) { return readClicks[games.Move](answer) }

// A search cannot be interrupted while it replays a trace, so a game ends after this
// many steps in all.
const maxGameSteps = 100_000_000

type state struct {
	simulator *simulator
	scoreState
	at *cachedState
	// shown is the last click that changed the program's state, and nil before the first.
	shown                *edge
	stepsUsed            int64
	awaitsServer, failed bool
}

func (s *state) Choices(buffer []games.Choice) []games.Choice {
	targets := s.simulator.firstTargets
	if s.shown != nil {
		targets = s.simulator.targetsAfter(s.shown)
	}
	behind := s.simulator.weights.Moves[weightBehind]
	layer := uint16(0)
	share := 1.0
	for _, t := range targets {
		if t.layer != layer {
			layer = t.layer
			share = min(share*behind, math.MaxInt32) // The weight must stay finite.
		}
		buffer = append(buffer, games.Choice{Move: games.Move(t.click), Weight: float32(share) / float32(t.layerSize)})
	}
	return buffer
}

func (s *state) Apply(move games.Move) (events games.Events) {
	e := s.simulator.evaluateClick(clickKey{s.at, click(move)})
	before := s.scoreState
	s.stepsUsed += e.steps
	if e.to == nil {
		s.failed = true
		return 0
	}
	if e.to.signal != s.at.signal {
		s.shown = e
	}
	s.at = e.to
	s.scoreState = s.after(e.to.stateSummary)
	s.awaitsServer = e.awaitsServer
	if s.progress() > before.progress() {
		events |= eventProgress
	}
	if s.keys > before.keys {
		events |= eventKey
	}
	if s.screen != before.screen {
		events |= eventScreen
	}
	return events
}

func (s *state) Done() bool {
	return s.failed || s.awaitsServer || s.clicks >= maxClicks || s.stepsUsed > maxGameSteps
}

func (s *state) Score() (int64, bool) { return s.score(), !s.failed }

func (s *state) Hash() uint64 {
	hash := s.at.hash + uint64(s.won)
	if s.failed || s.awaitsServer {
		return ^hash
	}
	return hash
}

func (s *state) CopyFrom(other games.State) { *s = *other.(*state) }

func (s *state) Guide() float64 {
	w := s.simulator.weights.Guide
	return w[guideKey]*float64(s.keys) + w[guideProgress]*float64(s.progress()) - w[guideClick]*float64(s.clicks)
}

func (s *state) Niche() uint64 {
	const spread = 0x9E3779B97F4A7C15
	return s.at.nicheHash + spread*(uint64(s.screen)<<48^uint64(s.keys)<<32^uint64(s.miniGame))
}

func (s *state) Sketch() uint64 { return s.Niche() }

// A snapshot stores the last click that changed the state, and the state before that
// click. Restore evaluates the click again.
const snapshotFormat = "1 %d %d %d %t %t %d %s\n"

func (s *state) AppendSnapshot(buffer []byte) []byte {
	shown := click(0)
	signal := "start"
	if s.shown != nil {
		shown = s.shown.click
		signal = s.shown.from.signal
	}
	return fmt.Appendf(buffer, snapshotFormat, s.clicks, s.won, s.stepsUsed, s.awaitsServer, s.failed, uint32(shown), signal)
}

var errSnapshot = errors.New("the snapshot is damaged, or of another version")

func (s *simulator) Restore(snapshot []byte) (games.State, error) {
	restored := s.Start().(*state)
	var shown click
	var signal string
	_, err := fmt.Sscanf(string(snapshot), snapshotFormat,
		&restored.clicks, &restored.won, &restored.stepsUsed, &restored.awaitsServer, &restored.failed, &shown, &signal)
	if err != nil || restored.clicks < 0 {
		return nil, errSnapshot
	}
	if signal == "start" {
		return restored, nil
	}
	from, err := demodulate(signal)
	if err != nil {
		return nil, errSnapshot
	}
	e := s.evaluateClick(clickKey{s.cache.intern(from), shown})
	if e.to == nil {
		return nil, errSnapshot
	}
	restored.shown = e
	restored.at = e.to
	restored.stateSummary = e.to.stateSummary
	return restored, nil
}
