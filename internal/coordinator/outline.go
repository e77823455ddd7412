package coordinator

import (
	"context"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
)

// An outline stands for a pushed game whose rules are not at hand. It knows
// the game's files by their names, and judges nothing.
type outline struct {
	info     games.Info
	manifest plugin.Manifest
	// absent says why the rules cannot run. If it is nil, they are a farm's to
	// run, and every file passes.
	absent error
}

func (o outline) Info() games.Info               { return o.info }
func (o outline) Recognise(file games.File) bool { return o.manifest.Recognises(file.Name) }

func (o outline) Load(context.Context, games.Source) (games.Problem, error) {
	if o.absent != nil {
		return nil, o.absent
	}
	return noJudge{fmt.Errorf("only its farm has the rules of %s", o.info.Name)}, nil
}

// cureFor says what brings back a stored file that a game could not take.
func cureFor(game games.Game) string {
	if _, absent := game.(outline); absent {
		return "its rules can run"
	}
	return "it is added again"
}

type noJudge struct{ cause error }

func (n noJudge) Judge(context.Context, []byte) (games.Verdict, error) {
	return games.Verdict{}, n.cause
}
