package toygame

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Dials is a bot that wins the more often the nearer its dials are to hidden
// settings. A trial is one game, so it says very little.
//
// A file is the line "dials COUNT SEED", and an answer has a number for each
// dial. Of every six, one is a ratio, one a whole number, one a switch and one
// does nothing. The score is the exact chance of beating the defaults, in thousandths.
type Dials struct {
	// BeforeTrial and BeforeJudge may block or panic. Their errors are the game's.
	BeforeTrial func(ctx context.Context, trial games.Trial) error
	BeforeJudge func(ctx context.Context) error
}

// Panel returns a Dials file named NAME.dials.
func Panel(name string, count int, seed uint64) games.File {
	return games.File{Name: name + ".dials", Data: fmt.Appendf(nil, "dials %d %d\n", count, seed)}
}

// Info names the game "dials".
func (Dials) Info() games.Info {
	return games.Info{Name: "dials", Rules: 1, Direction: games.Maximise, AnswerEnding: ".settings"}
}

// Recognise goes by the first word.
func (Dials) Recognise(file games.File) bool { return strings.HasPrefix(text(file.Data), "dials ") }

// Load hides the settings.
func (d Dials) Load(_ context.Context, source games.Source) (games.Problem, error) {
	var count int
	var seed uint64
	if _, err := fmt.Sscanf(text(source.File.Data), "dials %d %d", &count, &seed); err != nil || count < 1 || count > 1000 {
		return nil, errors.New("line 1: want dials COUNT SEED, with a count from 1 to 1000")
	}
	kinds := []games.Parameter{
		{Default: 0, Min: -1, Max: 1},
		{Default: 1, Min: 0.01, Max: 100, Ratio: true},
		{Default: 4, Min: 0, Max: 12, Whole: true},
		{Default: 0, Min: 0, Max: 1, Whole: true},
		{Default: 20, Min: 0, Max: 100},
		{Default: 0.5, Min: 0, Max: 1},
	}
	p := &panel{game: d}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		parameter := kinds[i%len(kinds)]
		parameter.Name = "dial_" + strconv.Itoa(i)
		// A few dials matter much more than the rest.
		dial := dial{best: min(max(turn(parameter, parameter.Default)+0.25*random.NormFloat64(), 0), 1), weight: math.Exp(random.NormFloat64())}
		switch i % len(kinds) {
		case 3:
			dial.best = float64(random.IntN(2))
			dial.weight /= 10
		case 5:
			dial.weight = 0
		}
		p.parameters = append(p.parameters, parameter)
		p.dials = append(p.dials, dial)
	}
	return p, nil
}

type dial struct{ best, weight float64 }

type panel struct {
	game       Dials
	parameters []games.Parameter
	dials      []dial
}

// turn is how far round a dial is, from 0 to 1.
func turn(p games.Parameter, value float64) float64 {
	if p.Ratio {
		return math.Log(value/p.Min) / math.Log(p.Max/p.Min)
	}
	return (value - p.Min) / (p.Max - p.Min)
}

// strength is in log odds. Each dial is pulled a little by the one before it, and
// too far round is worse than not far enough.
func (p *panel) strength(values []float64) (strength float64) {
	before := 0.0
	for i, dial := range p.dials {
		if dial.weight == 0 {
			continue
		}
		miss := turn(p.parameters[i], values[i]) - dial.best
		pulled := miss + before/2
		if pulled > 0 {
			pulled *= 1.5
		}
		strength -= dial.weight * pulled * pulled
		before = miss
		if p.parameters[i].Max == 1 && p.parameters[i].Whole {
			before = 0
		}
	}
	return strength * 20 / float64(len(p.dials))
}

func (p *panel) chance(values, opponent []float64) float64 {
	if opponent == nil {
		opponent = games.Defaults(p.parameters)
	}
	return 1 / (1 + math.Exp(p.strength(opponent)-p.strength(values)))
}

func (p *panel) Parameters() []games.Parameter { return p.parameters }

// Try lets the seed decide one game in three. In the others, the least change of
// a dial is a new throw of the dice.
func (p *panel) Try(ctx context.Context, trial games.Trial) (float64, error) {
	if p.game.BeforeTrial != nil {
		if err := p.game.BeforeTrial(ctx, trial); err != nil {
			return 0, err
		}
	}
	var stir uint64
	if trial.Seed%3 != 0 {
		for _, value := range trial.Values {
			stir = rand.NewPCG(stir, math.Float64bits(value)).Uint64()
		}
	}
	if throw := float64(rand.NewPCG(trial.Seed, stir).Uint64()) / (1 << 64); throw < p.chance(trial.Values, trial.Champion) {
		return 1, nil
	}
	return 0, nil
}

func (p *panel) Answer(values []float64) []byte {
	return []byte(strings.Trim(fmt.Sprint(values), "[]") + "\n")
}

func (p *panel) Values(answer []byte) ([]float64, error) {
	words := strings.Fields(text(answer))
	if len(words) != len(p.parameters) {
		return nil, games.Invalid("%d numbers for %d dials", len(words), len(p.parameters))
	}
	values := make([]float64, len(words))
	for i, word := range words {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil || p.parameters[i].Nearest(value) != value {
			return nil, games.Invalid("%s cannot be %q", p.parameters[i].Name, word)
		}
		values[i] = value
	}
	return values, nil
}

func (p *panel) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	if p.game.BeforeJudge != nil {
		if err := p.game.BeforeJudge(ctx); err != nil {
			return games.Verdict{}, err
		}
	}
	values, err := p.Values(answer)
	if err != nil {
		return games.Verdict{}, err
	}
	return games.Verdict{Score: int64(1000 * p.chance(values, nil))}, nil
}
