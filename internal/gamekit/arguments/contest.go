package arguments

import (
	"errors"
	"io"

	"github.com/spf13/pflag"

	"github.com/evofarm/evofarm/games"
)

// A Contest is the command line of one game's contest.
type Contest struct {
	*pflag.FlagSet
	help string
}

// NewContest has no flags yet. help describes those that the game adds.
func NewContest(game, help string) Contest {
	flags := pflag.NewFlagSet("evofarm contest "+game, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return Contest{flags, help}
}

// Read sets the flags, and gives the other arguments to check. The entry
// is over if there is an error, or if help was asked for, which Read prints.
func (c Contest) Read(entry games.Entry, check func(others []string) error) (over bool, err error) {
	switch err = c.Parse(entry.Args); {
	case errors.Is(err, pflag.ErrHelp):
		_, err = io.WriteString(entry.Stdout, c.help)
		return true, err
	case err == nil:
		err = check(c.Args())
	}
	if err != nil {
		return true, SeeHelp(Reword(err), c.Name())
	}
	return false, nil
}
