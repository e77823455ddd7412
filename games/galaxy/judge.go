package galaxy

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// Judge evaluates every click, and does not use the searches' cache. Images do not
// affect the score, so they are not evaluated.
func (p *problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	clicks, err := readClicks[click](answer)
	if err != nil {
		return games.Verdict{}, err
	}
	now := p.begin()
	for _, c := range clicks {
		if now, _, err = p.play(ctx, now, c, stateOnly); err != nil {
			return games.Verdict{}, err
		}
	}
	return games.Verdict{Score: now.score(), Outcome: now.outcome()}, nil
}

// A gameState is a game after some clicks.
type gameState struct {
	scoreState
	state *datum
	// awaitsServer means that the program waits for the contest's server, which ends the game.
	awaitsServer bool
}

func (p *problem) begin() gameState {
	return gameState{scoreState: scoreState{stateSummary: summarise(p.program.start)}, state: p.program.start}
}

func (p *problem) play(ctx context.Context, now gameState, c click, wanted evaluationDepth) (next gameState, data *datum, err error) {
	switch {
	case now.awaitsServer:
		return now, nil, games.Invalid("click %d comes after a request for the contest's server, which ends the game", now.clicks+1)
	case now.clicks == maxClicks:
		return now, nil, games.Invalid("an answer may have %d clicks", maxClicks)
	}
	r, err := p.interact(ctx, now.state, c, wanted, judgeLimits())
	switch {
	case ctx.Err() != nil:
		return now, nil, ctx.Err()
	case err != nil:
		return now, nil, games.Invalid("the program fails on click %d, at %s: %v", now.clicks+1, c, err)
	}
	return gameState{now.after(summarise(r.state)), r.state, r.isRequest()}, r.data, nil
}

func (t scoreState) outcome() string {
	switch {
	case t.keys > 0:
		return plural.Of(t.keys, "key")
	case t.bootStepsDone == bootSteps:
		return "booted"
	}
	return ""
}
