package wasm

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

// Abilities implements ability.Declarer. Those of the searches are in RemoteAbilities.
func (p *problem) Abilities() ability.Set {
	return ability.Set{Renderer: p.renderer != nil || p.game.abilities.Renderer}
}

func (p visibleProblem) Abilities() ability.Set {
	set := p.problem.Abilities()
	set.Visible = true
	return set
}

var _ games.Renderer = (*problem)(nil)

func (p *problem) Render(ctx context.Context, answer []byte) ([]byte, error) {
	if p.renderer != nil {
		return p.renderer.Render(ctx, answer)
	}
	resp, err := p.do(ctx, request{Kind: renderRequest, Data: answer})
	return resp.Data, err
}
