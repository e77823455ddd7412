package orbit

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// headerJSON is the first line of a recording.
type headerJSON struct {
	Game     string      `json:"game"`
	Kind     string      `json:"kind"`
	Planet   *planetJSON `json:"planet"`
	MaxTicks *int32      `json:"max_ticks"`
	LastTick *int32      `json:"last_tick"`
	Finished bool        `json:"finished"`
	Winner   *string     `json:"winner"`
	// Forfeits has the reasons by role. The contest's recordings have none.
	Forfeits map[string]string `json:"forfeits,omitempty"`
}

const (
	kindDuel     = "duel"
	kindTutorial = "tutorial"
)

// A recorder buffers the states, because the header comes first and includes the
// outcome. A nil recorder does nothing.
type recorder struct{ states []byte }

func (r *recorder) add(b *battle) {
	if r != nil {
		r.states = append(r.states, encodeLine(b.wire())...)
	}
}

func (r *recorder) save(match games.Match, b *battle, end outcome) error {
	header := headerJSON{
		Game: fmt.Sprintf("%s attacks %s, seed %d", match.Players[attacker].Name, match.Players[defender].Name, match.Seed),
		Kind: kindDuel, Planet: duelPlanet(), MaxTicks: number(b.lastTick), LastTick: number(b.tick),
		Finished: true, Winner: end.winnerName(), Forfeits: map[string]string{},
	}
	for seat, cause := range end.forfeits {
		if cause != nil {
			header.Forfeits[roleNames[seat]] = cause.Error()
		}
	}
	if _, err := match.Record.Write(encodeLine(header)); err != nil {
		return err
	}
	_, err := match.Record.Write(r.states)
	return err
}

func (o outcome) winnerName() *string {
	if o.winner == nil {
		return nil
	}
	return new(o.winner.String())
}
