package league

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// Three sets of seeds never meet, even in a game that uses only 32 bits of one:
// those below trialSeeds are left for unseen matches, and the rest are halved
// between the trials and the judge.
const (
	trialSeeds = 1 << 31
	judgeSeeds = 3 << 30
)

// A problem is a bot to be tuned.
type problem struct {
	game Game
	bot  games.Bot
	// roles means that the seats differ, so that a round must try them all.
	roles     bool
	opponents []games.Player
	// seats and each of the conditions have the values that a round draws from.
	seats      []int
	conditions [][]int
	// matches is the fewest that the judge plays.
	matches int
}

func (p *problem) Parameters() []games.Parameter { return p.bot.Parameters }

func (p *problem) Answer(values []float64) []byte {
	return parameterFile(p.game.Info().Name, p.bot, values)
}

func (p *problem) Values(answer []byte) ([]float64, error) {
	player, err := ReadPlayer(p.game, answer)
	switch {
	case err != nil:
		return nil, games.Invalid("%v", err)
	case player.Bot != p.bot.Name:
		return nil, games.Invalid("bot: it is %s, but the problem tunes %s", player.Bot, p.bot.Name)
	}
	return player.Values, nil
}

func (p *problem) Try(ctx context.Context, trial games.Trial) (float64, error) {
	opponents := p.opponents
	if trial.Champion != nil {
		opponents = []games.Player{p.player(trial.Champion)}
	}
	var t tally
	err := p.playRound(ctx, &t, p.player(trial.Values), opponents, trialSeeds+trial.Seed%(judgeSeeds-trialSeeds))
	return t.mean(), err
}

func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	values, err := p.Values(answer)
	if err != nil {
		return games.Verdict{}, err
	}
	var t tally
	for seed := uint64(judgeSeeds); t.matches < p.matches; seed++ {
		if err := p.playRound(ctx, &t, p.player(values), p.opponents, seed); err != nil {
			return games.Verdict{}, err
		}
	}
	return games.Verdict{Score: scoreOf(t.mean()), Outcome: fmt.Sprintf("won %d of %d", t.wins, t.matches)}, nil
}

func (p *problem) player(values []float64) games.Player {
	player := games.Player{Name: p.bot.Name, Bot: p.bot.Name, Values: make([]float64, len(values))}
	for i, parameter := range p.bot.Parameters {
		player.Values[i] = parameter.Nearest(values[i])
	}
	return player
}

type tally struct {
	matches, wins int
	merit         float64
}

func (t *tally) mean() float64 { return t.merit / float64(max(1, t.matches)) }

// playRound plays one seed: in every seat if they differ, and else in one.
// Successive seeds take the opponents and the seats in turn.
func (p *problem) playRound(ctx context.Context, t *tally, player games.Player, opponents []games.Player, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func(choices []int) int { return choices[random.IntN(len(choices))] }
	match := games.Match{Seed: seed, Players: make([]games.Player, draw(p.seats))}
	for _, choices := range p.conditions {
		match.Conditions = append(match.Conditions, draw(choices))
	}
	seats := uint64(len(match.Players))
	rivals := uint64(len(opponents))
	for seat := range seats {
		if !p.roles && seat != seed/rivals%seats {
			continue
		}
		match.Players[seat] = player
		for i := range seats - 1 {
			match.Players[(seat+1+i)%seats] = opponents[(seed+i)%rivals]
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := p.game.Play(ctx, match)
		if err != nil {
			return err
		}
		t.matches++
		t.merit += result.Standings[seat].Merit
		if result.Standings[seat].Rank == 1 {
			t.wins++
		}
	}
	return nil
}
