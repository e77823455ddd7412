package farm

import (
	"fmt"

	"github.com/evofarm/evofarm/internal/known"
)

// ReadKnown reads the config's known scores once. They are empty, but not nil,
// if it names no file.
func (o Options) ReadKnown() (known.Scores, error) {
	_, scores, err := o.openKnown()
	return scores, err
}

// openKnown returns a nil file if there is none to watch.
func (o Options) openKnown() (*known.File, known.Scores, error) {
	switch {
	case o.Known != nil:
		return nil, o.Known, nil
	case o.Config.Known != "":
		return known.Open(o.Config.Known, o.Config.KnownColumn)
	case o.Config.TargetsKnown():
		return nil, nil, fmt.Errorf(`%w: the config has "target: known", but there is no file of known scores; name one with --known or the key known`, ErrSettings)
	}
	return nil, known.Scores{}, nil
}

// withoutSearch is for a command that will not search. A broken file of known
// scores is then only a warning, so that the answers can still be read.
func (o Options) withoutSearch() Options {
	scores, err := o.ReadKnown()
	if err != nil {
		o.Log.Warn("going on without known scores", "error", err)
		scores = known.Scores{}
	}
	o.Known = scores
	o.noSearch = true
	return o
}
