package galaxy

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// Judge evaluates every click, with no use of the searches' memory. Images do not count, so it leaves them out.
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

// A moment is a game after some clicks.
type moment struct {
	tally
	state *datum
	// asking means that the program waits for the contest's server, which ends the game.
	asking bool
}

func (p *problem) begin() moment {
	return moment{tally: tally{reading: readState(p.program.start)}, state: p.program.start}
}

func (p *problem) play(ctx context.Context, now moment, c click, wanted extent) (next moment, data *datum, err error) {
	switch {
	case now.asking:
		return now, nil, games.Invalid("click %d comes after a request for the contest's server, which ends the game", now.clicks+1)
	case now.clicks == mostClicks:
		return now, nil, games.Invalid("an answer may have %d clicks", mostClicks)
	}
	r, err := p.interact(ctx, now.state, c, wanted, judging())
	switch {
	case ctx.Err() != nil:
		return now, nil, ctx.Err()
	case err != nil:
		return now, nil, games.Invalid("the program fails on click %d, at %s: %v", now.clicks+1, c, err)
	}
	return moment{now.after(readState(r.state)), r.state, r.isRequest()}, r.data, nil
}

func (t tally) outcome() string {
	switch {
	case t.keys > 0:
		return plural.Of(t.keys, "key")
	case t.booted == bootSteps:
		return "booted"
	}
	return ""
}
