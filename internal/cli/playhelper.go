package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/view/screen"
)

// defaultPlaySearchTime is how long a search from a position takes, unless the time is set.
const defaultPlaySearchTime = 3 * time.Second

// A playHelper searches from a player's position, and sends positions to the farm.
type playHelper struct {
	shownProblem
	options farm.Options
	budget  farm.Budget
}

func newPlayHelper(options farm.Options, v shownProblem) playHelper {
	// A log would write across the screen. Errors are returned and shown there.
	options.Log = slog.New(slog.DiscardHandler)
	budget := farm.Budget{Time: defaultPlaySearchTime, Threads: options.Config.Threads, Seed: options.Config.Seed}
	if options.Config.IsGiven("time") {
		budget.Time = options.Config.Time
	}
	return playHelper{v, options, budget}
}

func (h playHelper) attachTo(session *screen.Session) {
	session.Send = h.send
	if search.HasMoves(h.part.Problem) {
		session.Search = h.search
		session.SearchTime = h.budget.Time
	}
}

func (h playHelper) search(ctx context.Context, from []byte, scored func(int64)) (found []byte, ok bool, err error) {
	found, err = bench.Continuation{Options: h.options, Budget: h.budget, Loaded: h.loaded, Problem: h.part.Problem, Judged: scored}.From(ctx, from)
	if errors.Is(err, api.ErrUnsolved) {
		return nil, false, nil
	}
	return found, err == nil, err
}

// send looks for the farm each time, since one may start meanwhile, and a stopped one must not stay locked.
func (h playHelper) send(ctx context.Context, answer []byte) (receipt string, err error) {
	connection, err := farm.Reach(ctx, h.options, farm.Intent{DataChosen: h.options.Config.IsGiven("data")})
	if err != nil {
		return "", err
	}
	suggestion := api.Suggestion{Name: h.fullName(), Part: h.part.Name, Revision: api.RevisionOf(h.loaded), Answer: answer}
	suggested, err := connection.Suggest(ctx, suggestion)
	if errors.Is(err, api.ErrUnknownProblem) {
		err = fmt.Errorf("farm %s does not have %s; give it the file with add", connection.ID(), h.title())
	}
	if err = errors.Join(err, connection.Close()); err != nil {
		return "", err
	}

	receipt = "Sent to farm " + connection.ID()
	if suggested.Better {
		receipt += " as its new best"
	}
	if suggested.Jobs == 0 {
		return receipt + ", but none of its strategies can go on from there", nil
	}
	receipt += ": it is the start of the next " + plural.Of(suggested.Jobs, "job")
	switch {
	case suggested.Rest != "":
		receipt += fmt.Sprintf(", but the problem gets no jobs (%s)", suggested.Rest.Text())
	case !connection.Running:
		receipt += ", once it runs again"
	}
	return receipt, nil
}
