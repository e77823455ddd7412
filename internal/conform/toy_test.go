package conform_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// toy asks for digits 1 to 3 that add up to at least its goal, at the least sum
// of squares. It has every optional part, and breaks the one that its flaw names.
type toy struct {
	flaw        string
	info        func(*games.Info)
	loads, open *int
}

const goal = 12

func newToy(flaw string) toy { return toy{flaw: flaw, loads: new(int), open: new(int)} }

func (g toy) Info() games.Info {
	info := games.Info{
		Name: "toy", Rules: 1, Direction: games.Minimise, AnswerEnding: ".digits",
		Events:  []games.Weight{{Name: "three", Default: 1}},
		Options: []games.Option{{Name: "colour", Default: []string{"red"}}},
	}
	if g.info != nil {
		g.info(&info)
	}
	return info
}

func (g toy) Recognise(games.File) bool { return g.flaw != "unrecognised" }

func (g toy) Load(_ context.Context, source games.Source) (games.Problem, error) {
	if g.flaw == "unloadable" || len(source.Options["colour"]) == 0 {
		return nil, errors.New("line 1: no colour")
	}
	*g.loads++
	return &toyProblem{flaw: g.flaw, load: *g.loads, open: g.open}, nil
}

func (g toy) Parts(games.File) ([]string, error) {
	if g.flaw == "twin parts" {
		return []string{"a", "a"}, nil
	}
	return []string{"a", "b"}, nil
}

func (toy) Join(_ games.File, answers map[string][]byte) ([]byte, error) {
	return json.Marshal(answers)
}

func (g toy) Split(_ games.File, submission []byte) (answers map[string][]byte, err error) {
	err = json.Unmarshal(submission, &answers)
	if g.flaw == "split loses a part" {
		delete(answers, "b")
	}
	return answers, err
}

func (toy) Combine(_ games.File, scores map[string]int64) (int64, bool) {
	return scores["a"] + scores["b"], len(scores) == 2
}

type toyProblem struct {
	flaw          string
	load, guesses int
	// latest is the newest candidate, and undo is what the latest change of any candidate replaced.
	latest *toyCandidate
	undo   []byte
	// open counts the candidates that have not been closed.
	open *int
}

func (p *toyProblem) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	var sum, cost int64
	for _, char := range answer {
		digit := int64(char - '0')
		sum += digit
		cost += digit * digit
	}
	switch {
	case sum < goal && p.flaw == "plain error":
		return games.Verdict{}, errors.New("too short")
	case sum < goal:
		return games.Verdict{}, games.Invalid("the digits add up to %d", sum)
	case p.flaw == "judge disagrees":
		cost++
	}
	return games.Verdict{Score: cost}, nil
}

func (p *toyProblem) NewSimulator(games.Weights) games.Simulator { return p }

func (p *toyProblem) Start() games.State { return &toyState{toyProblem: p, totals: []byte{0, 0, 0}} }

func (p *toyProblem) Restore(snapshot []byte) (games.State, error) {
	if p.flaw != "trusting restore" && len(snapshot) != 3 {
		return nil, errors.New("damaged")
	}
	totals := slices.Clone(snapshot)
	switch {
	case p.flaw == "restore keeps the buffer":
		totals = snapshot
	case p.flaw == "snapshot forgets" && totals[toyMoves] == 2:
		totals[toySum] = 0
	}
	return &toyState{toyProblem: p, totals: totals, restored: true}, nil
}

func (*toyProblem) Answer(trace []games.Move) (answer []byte) {
	for _, move := range trace {
		answer = append(answer, '0'+byte(move))
	}
	return answer
}

func (p *toyProblem) Trace(answer []byte) (trace []games.Move, err error) {
	for _, char := range answer {
		trace = append(trace, games.Move(char-'0'))
	}
	switch p.flaw {
	case "short trace":
		trace = trace[1:]
	case "trace needs an end":
		if len(trace) == 0 {
			return nil, games.Invalid("unfinished")
		}
	case "long trace":
		trace = append(trace, 1)
	}
	return trace, nil
}

// The places in toyState.totals, which is a slice so that it can be shared by mistake.
const (
	toySum = iota
	toyCost
	toyMoves
)

type toyState struct {
	*toyProblem
	totals []byte
	// last is the latest move, which neither a copy nor a snapshot has.
	last     games.Move
	restored bool
}

func (s *toyState) Choices(buffer []games.Choice) []games.Choice {
	var bonus float32
	switch s.flaw {
	case "negative weight":
		bonus = -2
	case "choices overwrite":
		buffer = buffer[:0]
	}
	return append(buffer, games.Choice{Move: 1, Weight: 1, Bonus: bonus}, games.Choice{Move: 2}, games.Choice{Move: 3, Weight: 1})
}

func (s *toyState) Apply(move games.Move) games.Events {
	s.totals[toySum] += byte(move)
	s.totals[toyCost] += byte(move * move)
	s.totals[toyMoves]++
	s.last = move
	switch {
	case s.flaw == "panic":
		panic("the toy broke")
	case s.flaw == "undeclared event":
		return 2
	case move == 3:
		return 1
	}
	return 0
}

func (s *toyState) Done() bool { return s.totals[toySum] >= goal }

func (s *toyState) Score() (int64, bool) {
	return int64(s.totals[toyCost]), s.Done() || s.flaw == "scores too early" && s.totals[toyMoves] == 2
}

func (s *toyState) Hash() uint64 {
	switch {
	case s.flaw == "hash of one process" && s.totals[toyMoves] >= 3:
		return uint64(s.load) << 8
	case s.flaw == "coarse hash":
		return uint64(s.totals[toySum] / 4)
	}
	return uint64(s.totals[toySum])
}

func (s *toyState) CopyFrom(other games.State) {
	switch from := other.(*toyState); s.flaw {
	case "shallow copy":
		s.totals = from.totals
	case "partial copy":
		s.totals[toySum] = from.totals[toySum]
	default:
		copy(s.totals, from.totals)
	}
}

func (s *toyState) AppendSnapshot(buffer []byte) []byte {
	if s.flaw == "snapshot overwrites" {
		buffer = buffer[:0]
	}
	return append(buffer, s.totals...)
}

func (s *toyState) Guide() float64 {
	if s.flaw == "restless guide" {
		s.guesses++
	}
	return float64(s.guesses) - float64(s.totals[toyCost])
}

func (s *toyState) Niche() uint64 { return uint64(s.totals[toySum]) }

func (s *toyState) Sketch() uint64 {
	if s.flaw == "sketch of one process" {
		return uint64(s.load)
	}
	return uint64(s.totals[toySum] / 2)
}

func (s *toyState) MoveName(move games.Move) uint64 {
	switch {
	case s.flaw == "naming moves the state":
		s.totals[toyCost]++
	case s.flaw == "names by turn":
		s.guesses = (s.guesses + 1) % 3
		return uint64(s.guesses)
	case s.flaw == "name that a copy lacks":
		return uint64(s.last<<8 | move)
	case s.flaw == "name that a snapshot lacks" && s.restored:
		return 0
	}
	return uint64(move)
}
