package cli

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/match"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

const (
	defaultMatches      = 100
	defaultBotMegabytes = 2048
	maxBotMegabytes     = 1 << 30
	maxMatches          = 10_000_000
	// seedMark, in the name of a recording, asks for a file for each match.
	seedMark = "{seed}"
)

type matchFlags struct {
	matches, threads, megabytes int
	seed                        uint64
	record                      string
	conditions                  []string
}

type matchCommand struct {
	out   *output
	games *knownGames
	files *fileReader
}

func newMatchCommand(p parts) *cobra.Command {
	c := &matchCommand{out: p.out, games: p.games, files: p.files}
	f := matchFlags{megabytes: defaultBotMegabytes}
	command := &cobra.Command{
		Use:   "match GAME BOT...",
		Short: "Play bots against each other",
		Long: `Match plays a series of matches between bots. It prints each bot's win rate with
a 95% interval: the range in which the true rate very probably lies. The first
match has the bots in the order that you give. Each later match has the next
seed, and moves each bot on by one seat.

A bot is the name of a built-in bot, a parameter file from solve, or a command
in quotes. The command runs without a shell. A bot forfeits (loses) a match if
it crashes, is too slow, or writes something that cannot be read.

If you give one bot, it plays against itself. If you give none, match lists the
game's bots, their parameters, and what --with can set.
Ctrl-C prints the result of the matches so far.`,
		Example: `  evofarm match halite claims field --games 200 --with size=25
  evofarm match orbit solutions/duel.params.json "python3 mybot.py"
  evofarm match halite claims field --seed 7 --record duel.hlt`,
		Args: needs(1, math.MaxInt, "a game, and then its bots"),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("seed") {
				f.seed = freshSeed()
			}
			if !command.Flags().Changed("games") {
				f.matches = defaultMatches
				if f.record != "" && !strings.Contains(f.record, seedMark) {
					f.matches = 1
				}
			}
			return c.match(command.Context(), args[0], args[1:], f)
		},
	}
	flags := command.Flags()
	flags.Var(arguments.Whole(&f.matches, 1, maxMatches), "games", fmt.Sprintf("play `N` matches (default %d, or 1 if --record names a single file)", defaultMatches))
	flags.Var(arguments.Whole(&f.seed, 0, math.MaxUint64), "seed", "random seed `N` of the first match (default: a new one each time)")
	flags.StringArrayVar(&f.conditions, "with", nil, "set a condition of the match, such as the map's size, as `NAME=N`; may be repeated")
	flags.StringVar(&f.record, "record", "", "write the first match to `FILE`, or every match if the name has "+seedMark+"; a name that ends in .gz is compressed")
	flags.Var(arguments.Threads(&f.threads), "threads", "play `N` matches at once (default: so that each bot that is a command has one core)")
	flags.Var(arguments.Whole(&f.megabytes, 0, maxBotMegabytes), "megabytes", "a bot that is a command forfeits if it uses over `N` MB of memory; 0 means no limit")
	c.out.jsonFlag(command)
	return command
}

func (c *matchCommand) match(ctx context.Context, gameName string, bots []string, f matchFlags) error {
	game, err := c.competitiveGame(gameName)
	if err != nil {
		return err
	}
	if len(bots) == 0 {
		return report(c.out, describeSport(game.Sport()), sportLines(game.Sport()))
	}
	series := match.Series{Game: game, Matches: f.matches, FirstSeed: f.seed, Megabytes: f.megabytes}
	if err := f.check(game); err != nil {
		return err
	}
	if series.Conditions, err = readConditions(game.Sport().Conditions, f.conditions); err != nil {
		return err
	}
	if series.Entrants, err = c.readEntrants(ctx, game, bots); err != nil {
		return err
	}
	series.Threads = cmp.Or(f.threads, defaultMatchThreads(series.Entrants))
	if strings.Contains(f.record, seedMark) {
		series.Recorded = f.matches
	} else if f.record != "" {
		series.Recorded = 1
	}

	table := match.NewTable(series)
	shown := time.Now()
	series.Played = func(played match.Played) error {
		table.Add(played)
		if time.Since(shown) > quietInterval {
			shown = time.Now()
			c.out.console.printf("%d/%d matches: %s has won %d", table.Matches, f.matches, table.Bots[0].Name, table.Bots[0].Wins)
		}
		return f.save(played)
	}
	c.out.console.printf("playing %s of %s, %d at a time, from seed %d", plural.Of(f.matches, "match"), gameName, min(series.Threads, f.matches), f.seed)
	err = series.Run(ctx)
	if table.Matches == 0 {
		return err
	}
	result := matchReport{Game: gameName, Seed: f.seed, Table: table, Interrupted: interrupted(ctx, err)}
	return errors.Join(report(c.out, result, result.lines()), err)
}

func (f matchFlags) check(game games.Competitive) error {
	_, recordable := game.(games.Recorded)
	switch {
	case f.record == "":
		return nil
	case !recordable:
		return usagef("--record: this game has no recordings")
	}
	if info, err := os.Stat(f.record); err == nil && !info.Mode().IsRegular() {
		return usagef("--record: %s is not a plain file; give a file's name", f.record)
	}
	return nil
}

// defaultMatchThreads keeps outside bots, which play against the clock, from waiting for a core.
func defaultMatchThreads(entrants []match.Entrant) int {
	programs := 0
	for _, entrant := range entrants {
		if entrant.Command != nil {
			programs++
		}
	}
	return max(1, runtime.GOMAXPROCS(0)/max(1, programs))
}

func (f matchFlags) save(played match.Played) error {
	if played.Recording == nil {
		return nil
	}
	path := strings.ReplaceAll(f.record, seedMark, strconv.FormatUint(played.Seed, 10))
	data := played.Recording
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(data) // Writing to a buffer cannot fail.
		_ = packer.Close()
		data = packed.Bytes()
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = atomicfile.Write(path, data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	return nil
}
