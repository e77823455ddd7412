package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/league"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/match"
	"github.com/evofarm/evofarm/internal/plugin/bot"
	"github.com/evofarm/evofarm/internal/problemfile"
)

func (c *matchCommand) competitiveGame(name string) (league.Game, error) {
	var names []string
	for _, game := range c.games.All {
		if competitive, ok := game.(league.Game); ok {
			if game.Info().Name == name {
				return competitive, nil
			}
			names = append(names, game.Info().Name)
		}
	}
	if len(names) == 0 {
		return nil, usagef("no game of this program has matches")
	}
	return nil, usagef("%q is not a game with matches; those are: %s", name, strings.Join(names, ", "))
}

func (c *matchCommand) readEntrants(ctx context.Context, game league.Game, bots []string) (entrants []match.Entrant, err error) {
	sport := game.Sport()
	for _, given := range bots {
		entrant, err := c.readEntrant(ctx, game, given)
		if err != nil {
			return nil, err
		}
		entrant.Name = given
		entrants = append(entrants, entrant)
	}
	if len(entrants) == 1 {
		entrants = slices.Repeat(entrants, sport.FewestSeats)
	}
	if len(entrants) < sport.FewestSeats || len(entrants) > sport.MostSeats {
		return nil, usagef("a match of %s has %s bots, not %d; put a command and its arguments in quotes", game.Info().Name, seatsText(sport), len(entrants))
	}
	return entrants, nil
}

func (c *matchCommand) readEntrant(ctx context.Context, game league.Game, given string) (entrant match.Entrant, err error) {
	var builtIn bool
	entrant.Player, builtIn = league.BuiltIn(game, given)
	if builtIn {
		return entrant, nil
	}
	if file, isParameters, err := c.readIfParameters(ctx, input.Source{Path: given}); isParameters {
		if err == nil {
			entrant.Player, err = league.ReadPlayer(game, file.Data)
		}
		if err != nil {
			return entrant, usageError{input.Source{Path: given}.Wrap(err)}
		}
		return entrant, nil
	}
	if entrant.Command, err = bot.Command(given); err != nil {
		return entrant, usagef("the bot %q is not built in (%s), and is not a parameter file or a command: %w",
			given, strings.Join(league.BotNames(game.Sport()), ", "), err)
	}
	return entrant, nil
}

// readIfParameters tells a parameter file by its ending, or else by its first character.
func (c *matchCommand) readIfParameters(ctx context.Context, in input.Source) (file games.File, isParameters bool, err error) {
	named := filepath.Ext(strings.TrimSuffix(strings.ToLower(in.Path), ".txt")) == ".json"
	if info, err := os.Stat(in.Path); err != nil || !info.Mode().IsRegular() || info.Size() > problemfile.LargestFile {
		// A path with a space may be a command whose last argument is such a file.
		if !named || strings.Contains(in.Path, " ") {
			return file, false, nil
		}
	}
	file, err = c.files.read(ctx, in)
	return file, named || bytes.HasPrefix(bytes.TrimSpace(games.PlainText(file.Data)), []byte("{")), err
}

func readConditions(conditions []games.Condition, given []string) ([]int, error) {
	var names []string
	var values []int
	for _, condition := range conditions {
		names = append(names, condition.Name)
		values = append(values, condition.Default)
	}
	for _, setting := range given {
		name, text, _ := strings.Cut(setting, "=")
		i := slices.Index(names, strings.TrimSpace(name))
		switch {
		case len(names) == 0:
			return nil, usagef("--with: this game has no conditions")
		case i < 0:
			return nil, usagef("--with: there is no condition %q; the conditions are: %s", name, strings.Join(names, ", "))
		}
		value, err := strconv.Atoi(strings.TrimSpace(text))
		if allowed := conditions[i]; err != nil || value < allowed.Min || value > allowed.Max {
			return nil, usagef("--with %s: %q is not a whole number from %d to %d", names[i], text, allowed.Min, allowed.Max)
		}
		values[i] = value
	}
	return values, nil
}
